// Dialogs and downloads as answers tell of them, and the host's half of page_dialog.
import type { Acted } from '../../../protocol/calls/act.ts';
import type { FollowUp } from '../../../protocol/calls/changes.ts';
import {
  ASKS_TO_LEAVE,
  howToAnswer,
  isOfClosedSite,
  redactedDialog,
  visibleDialog,
} from '../../../protocol/calls/dialog-words.ts';
import type { Dialog, OpenDialog } from '../../../protocol/model/dialog.ts';
import type { Download } from '../../../protocol/model/download.ts';
import type { SiteRules } from '../../../protocol/model/policy.ts';
import { isClosedTo, unapprovedHost } from '../../../protocol/model/sites.ts';
import { asksForSecret } from '../../../protocol/redact/names.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import { storedText } from '../../redact/typed-values.ts';
import type { DialogReply, PageEvents } from '../../tools/context.ts';
import { withdrawEvent } from '../../trail/erase.ts';
import { recordArrivals, type SendingCall } from '../recorder/send-action.ts';

/** A prompt has no field whose type would say that it takes a secret, so its question must. */
const wantsSecret = (question: string): boolean => asksForSecret(question) || /\b(code|key)\b/i.test(question);

function downloadWarning({ filename, state, error }: Download, isPrivate: boolean): string | undefined {
  const name = JSON.stringify(filename);
  if (isPrivate) return `The download of ${name} was not saved: a private browser keeps no files.`;
  if (state === 'failed') return `The download of ${name} failed (${error ?? 'no cause given'}).`;
  if (state === 'begun') return undefined;
  return `The browser is holding back the download of ${name}. It may be asking the user whether to allow it, or where to save it.`;
}

export function pageEventsOf(
  { dialog, download: named }: Pick<Acted, 'dialog' | 'download'>,
  sites: SiteRules,
  isPrivate: boolean,
): PageEvents & { wholeDialog?: Dialog; warnings: string[] } {
  const isUnseen = named?.urls.some((url) => isClosedTo(sites, url));
  const unapproved = named?.urls.flatMap((url) => unapprovedHost(url, sites) ?? []).at(-1);
  const download = named && (isUnseen ? { ...named, filename: '…', path: undefined } : named);
  // The fields say all, unless the dialog has stopped a navigation or cannot be answered.
  const warnings = [
    dialog?.type === 'beforeunload' ? `${ASKS_TO_LEAVE} ${howToAnswer(dialog)}` : undefined,
    dialog?.answerable === false && dialog.type !== 'beforeunload'
      ? `The page shows a dialog. ${howToAnswer(dialog)}`
      : undefined,
    download && downloadWarning(download, isPrivate),
    unapproved && `The download is from ${unapproved}, which the user has not allowed, so its name is left out.`,
  ];
  const hasBegun = download && (download.state !== 'held' || isPrivate);
  return {
    dialog: dialog && redactedDialog(dialog, sites),
    wholeDialog: dialog && visibleDialog(dialog, sites),
    download: hasBegun ? { filename: download.filename, path: isPrivate ? undefined : download.path } : undefined,
    warnings: warnings.flatMap((warning) => warning ?? []),
  };
}

function checkedAccept(dialog: OpenDialog, { accept, text }: DialogReply, sites: SiteRules): boolean {
  if (!dialog.answerable) throw new TabshotError('UNSUPPORTED_IN_BROWSER', howToAnswer(dialog));
  if (text && dialog.type !== 'prompt')
    throw new TabshotError('INVALID_INPUT', `Only a prompt takes text, and this dialog is of type ${dialog.type}.`);
  if (accept === undefined && (text === undefined || dialog.type !== 'prompt') && dialog.type !== 'alert')
    throw new TabshotError('INVALID_INPUT', `accept: say true or false to answer this ${dialog.type} dialog.`);
  if (accept !== false && /^(confirm|prompt)$/.test(dialog.type) && isOfClosedSite(dialog, sites)) {
    throw new TabshotError(
      'BLOCKED_BY_USER',
      'The dialog is from a site that the user has blocked or not allowed, so it can only be dismissed, with accept: false.',
    );
  }
  return accept ?? true;
}

/** Like an action, the answer is stored before it is sent. */
export async function sendDialogReply(reply: DialogReply, wanted: FollowUp, call: SendingCall): Promise<Acted> {
  const { extension, scope, signal, recorder } = call;
  const { dialog, ...page } = await extension.getTab({ tab: scope.tab }, { signal });
  if (!dialog) {
    throw new TabshotError(
      'INVALID_INPUT',
      'The tab shows no dialog that tabshot knows of. If its page does not answer, it has one that only the user can close.',
    );
  }
  const accept = checkedAccept(dialog, reply, scope.policy);
  const text = dialog.type === 'prompt' && accept ? reply.text : undefined;
  const { type, message } = visibleDialog(dialog, scope.policy);
  const details = {
    actionType: 'dialog_result',
    dialog: { type, message: storedText(message), accepted: accept },
    inputValue: text === undefined || wantsSecret(dialog.message) ? null : storedText(text),
  };
  const warnings: string[] = [];
  await recorder?.flush();
  const id = await recorder?.add(
    { tool: 'page_dialog', tab: scope.tab, page, eventType: 'dialog', details },
    recorder.noFrames ?? 'due',
    warnings,
  );
  const record = recorder && id !== undefined && !recorder.noFrames ? { session: recorder.session, id } : undefined;
  call.onSent(true);
  const acted = await extension
    .answerDialog({ ...scope, dialog: dialog.id, accept, text, record, ...wanted }, { signal })
    .catch(async (error) => {
      if (id !== undefined && hasCode(error, 'PAGE_CHANGED'))
        await withdrawEvent(id).catch(ignoring('the refusal matters more'));
      throw error;
    });
  const unrecorded = await recordArrivals('page_dialog', acted, call);
  return { ...acted, warnings: [...acted.warnings, ...warnings, ...unrecorded] };
}
