// What a page tries that needs a user's gesture: content/guards/gestures.ts watches, and this puts it into words.
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { GestureReport, RefusedGesture } from '../../messages/guard-calls.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import { inject } from '../tabs/page-connection.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';

const WORDS: Record<RefusedGesture, string> = {
  copy: 'The page tried to copy to the clipboard, and the browser refused. Nothing was copied.',
  'copy-secret': 'Nothing was copied, as the text is that of a password, card or code field.',
  paste: "The page tried to read the user's clipboard, which an agent's action may not. Use page_fill.",
  fullscreen: "The page was kept from going full screen, which would take over the user's display.",
  print: "The page was kept from opening the browser's print window, which an agent cannot use.",
  'file-chooser':
    'The page asked for a file chooser, which was not opened. To choose files, call page_upload with the same target.',
};

export const NO_GESTURES: GestureReport = { popUps: [], refused: [], invalidFields: [] };

/** Call it before an action is sent to the document. */
export async function watchGestures(connection: TabConnection, link: PageConnection, blackout: boolean): Promise<void> {
  const { tab, input } = connection;
  // The action may bring up a password manager's menu, for which Chrome takes the debugger away for a moment.
  if (input.trusted) (await connection.link()).call('muteBlur', null).catch(ignoring('the document has gone'));
  if (await link.call('watchGestures', { blackout })) return;
  await inject(tab.id, link.frameId, '/gesture-hooks.js', 'MAIN').catch(ignoring('a sandboxed frame has no scripts'));
}

export async function gesturesIn(link: PageConnection): Promise<GestureReport> {
  return (await link.call('reportGestures', null).catch(ignoring('the document has gone'))) ?? NO_GESTURES;
}

export function gestureWarnings(
  { input }: TabConnection,
  { refused, invalidFields }: GestureReport,
  sentAt: number,
): string[] {
  const all = new Set(refused);
  if (input.hasStoppedChooser?.(sentAt)) all.add('file-chooser');
  const warnings = [...all].map((gesture) => WORDS[gesture]);
  if (invalidFields.length > 0)
    warnings.push(
      `The browser did not send the form, as these fields are empty or not valid: ${invalidFields.join(', ')}.`,
    );
  return warnings;
}
