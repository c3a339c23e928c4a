/** Every error code, with its line in the tool reference. Codes are added, never renamed. */
export const ERROR_CODES = {
  NO_BROWSER: 'No browser with the extension is connected, or the one in use has gone.',
  INVALID_INPUT: 'An argument is unknown, missing or out of range.',
  INVALID_CONFIG: 'The config file cannot be used. The message names the file and the fault.',
  VERSION_MISMATCH:
    'The extension, the host and the client are of different releases. The message says which to update.',
  PERMISSION_MISSING: "The extension's access to all sites is switched off.",
  BLOCKED_BY_USER: 'The user has paused agent access, ended the session, or refused or blocked the site.',
  APPROVAL_PENDING: 'The user has been asked to allow the site or scripts on it, and has not answered within 45 s.',
  OUTCOME_UNKNOWN: 'The link to the browser broke after an action may have been sent. Look before you repeat it.',
  UNSUPPORTED_IN_BROWSER: 'This browser cannot do what was asked. The message says what it can do.',
  TAB_NOT_FOUND: 'The tab does not exist, or was closed during the call.',
  TAB_DISCARDED: 'The browser unloaded the tab to save memory.',
  TAB_CRASHED: "The tab's page has crashed.",
  NAVIGATION_FAILED: 'The page could not be loaded.',
  PAGE_CHANGED: 'The page navigated or kept moving during the call.',
  PAGE_UNRESPONSIVE: 'The page is stuck in a loop, shows a dialog that tabshot cannot see, or waits for the next page.',
  DIALOG_OPEN: 'The page shows a dialog. Answer it with `page_dialog`.',
  TARGET_NOT_FOUND: 'Nothing visible matches the target.',
  TARGET_AMBIGUOUS: 'Several elements match the target. Add `nth` or narrow it.',
  TARGET_NOT_ACTIONABLE: 'The target is covered, disabled or not of a kind that takes the action.',
  VALUE_REJECTED: 'The field was filled, and holds something other than the text.',
  CAPTURE_UNSUPPORTED: "The tab shows something that extensions may not reach, such as a browser's own page.",
  DEBUGGER_UNAVAILABLE: 'Chrome refused the debugger, which a tab out of sight needs.',
  SAVE_FAILED: 'The file could not be written. Nothing partial is left.',
  AUDIT_UNAVAILABLE: 'The audit trail cannot be opened or written.',
  VAULT_UNAVAILABLE: 'The vault is damaged or its key is missing. It is left as it is.',
  PRIVATE_SESSION_REQUIRED: 'The tool works only in a private session.',
  UNKNOWN_TOKEN: 'The vault has no such token.',
  ORIGIN_NOT_ALLOWED: 'The token does not list the origin or the path of the page, or of one of its frames.',
  FIELD_NOT_ALLOWED: "The field is hidden, covered or not of the token's kind.",
  FILL_REJECTED: 'The field did not keep a secret that was filled, or has no option for it.',
  CODE_NOT_AUTHORIZED: "A card's security code needs that card's number filled first.",
  ALREADY_FILLED: 'A card number is already filled and waits for its code.',
  SPEND_LIMIT: 'The card number has been filled as often in 24 hours as the user allows.',
  NOT_SIGNED_IN: 'The token of `capture --signed-in` has kept no sign-in.',
  READ_REFUSED: 'The call is not allowed after a secret was filled, or is a script in a session that began signed in.',
  SCRIPT_FAILED: 'The script has a syntax error, threw, ran for too long, or gave a value that has no JSON.',
  SCRIPT_HAS_RUN: 'A script has run in this private browser, so no secret may be typed there.',
  SELECTOR_REFUSED: 'The target is of a form that could read a secret.',
  SCREENSHOT_WITHHELD:
    'A sensitive field could not be kept out of the picture, or in a blackout the viewport could not be measured.',
  BUSY: 'Too many calls are waiting.',
  TIMEOUT: 'Something did not happen in time. The message says what.',
  CANCELLED: 'The caller cancelled the call.',
  INTERNAL: 'A fault in tabshot itself.',
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

/** An error as it travels and as it is printed. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

export class TabshotError extends Error {
  override readonly name = 'TabshotError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** A refusal that no waiting can mend, so the call is not tried again. */
export class LastingError extends TabshotError {}

/** The call has done nothing yet, and needs the user's yes for this origin. The gate asks, and runs the call again. */
export class NeedsSite extends TabshotError {
  constructor(readonly origin: string) {
    super('APPROVAL_PENDING', `The user has not allowed ${origin}. Call again to ask.`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown): Failure {
  if (error instanceof TabshotError) return { code: error.code, message: error.message };
  if (error instanceof Error && error.name === 'AbortError') {
    return { code: 'CANCELLED', message: 'The call was cancelled.' };
  }
  return { code: 'INTERNAL', message: messageOf(error) };
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof TabshotError && error.code === code;
}
