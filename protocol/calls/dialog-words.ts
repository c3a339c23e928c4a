// What an agent is told about an open dialog, by the extension in errors and by the host in answers.
import type { Dialog, OpenDialog } from '../model/dialog.ts';
import type { SiteRules } from '../model/policy.ts';
import { isClosedTo } from '../model/sites.ts';
import { redactText } from '../redact/redactor.ts';
import { TabshotError } from '../rpc/errors.ts';

const MAX_MESSAGE = 2000;

export const shortened = (message: string): string =>
  message.length > MAX_MESSAGE ? `${message.slice(0, MAX_MESSAGE)}…` : message;

/** A frame of a site that is closed to the caller can open a dialog too. Its message is that site's text. */
export const isOfClosedSite = ({ urls }: OpenDialog, sites: SiteRules): boolean =>
  urls.some((url) => isClosedTo(sites, url));

export function visibleDialog(dialog: OpenDialog, sites: SiteRules): Dialog {
  return { type: dialog.type, message: isOfClosedSite(dialog, sites) ? '' : dialog.message };
}

export function redactedDialog(dialog: OpenDialog, sites: SiteRules): Dialog {
  const { type, message } = visibleDialog(dialog, sites);
  return { type, message: shortened(redactText(message, dialog.urls[0] ?? '')) };
}

export function howToAnswer({ type, answerable }: OpenDialog): string {
  if (!answerable) {
    const orClose = type === 'beforeunload' ? '' : ', or close the tab';
    return `Firefox lets only the user answer this one. Ask them to${orClose}.`;
  }
  if (type !== 'beforeunload') return 'Answer it with page_dialog.';
  return 'Answer with page_dialog: accept leaves, and loses what is unsaved.';
}

export const ASKS_TO_LEAVE =
  'The page is asking whether to leave, as it may have unsaved changes. The tab stays on it.';

export function dialogOpenError(dialog: OpenDialog, sites: SiteRules): TabshotError {
  const { type, message } = redactedDialog(dialog, sites);
  const shows = `The page shows ${type === 'alert' ? 'an' : 'a'} ${type} dialog${message && `: ${JSON.stringify(message)}`}.`;
  return new TabshotError('DIALOG_OPEN', `${type === 'beforeunload' ? ASKS_TO_LEAVE : shows} ${howToAnswer(dialog)}`);
}
