// The line between the background and the hooks in a Firefox page. driver/firefox/tab-driver.ts has the overview.
import type { Dialog } from '../../../protocol/model/dialog.ts';
import type { LoggedEntry } from './console-log.ts';

export const HOOKS_PORT = 'hooks';

/** A page waits for a dialog's answer in a request to this path on its own site. The request is never sent. */
export const WAIT_PATH = '/.tabshot-dialog/';

export interface HookedDialog extends Dialog {
  key: string;
  /** Whether the page waits for tabshot. If not, Firefox is about to show the dialog itself. */
  waits: boolean;
}

export interface HookedConsole {
  entries: LoggedEntry[];
  /** When the document began to load. */
  since: number;
  /** Whether the hooks were in place before the page's first script. */
  fromStart: boolean;
  /** Whether older entries have made room for these. */
  truncated: boolean;
}

/** What the page tells the background. */
export interface HookReports {
  dialogOpened: (dialog: HookedDialog) => void;
  dialogClosed: (key: string) => void;
}

/** What the background asks of the page. */
export interface HookCalls {
  console: (_: null) => HookedConsole;
  /** Whether Firefox really shows the dialog. It drops some, and asks whether to leave only if a handler says so. */
  showsDialog: (key: string) => boolean;
  /** Whether the page has wanted to stay since this time, and Firefox will ask the user for it. */
  askedToStay: (since: number) => boolean;
  setAnswer: (answer: { key: string; accept: boolean; text?: string }) => void;
}
