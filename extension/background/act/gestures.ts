// What a page tries that needs a user's gesture: content/guards/gestures.ts watches, and this puts it into words.
import type { GestureReport, RefusedGesture } from '../../messages/guard-calls.ts';
import type { Job } from '../job/job.ts';

const WORDS: Record<RefusedGesture, string> = {
  copy: 'The page tried to copy to the clipboard, and the browser refused. Nothing was copied.',
  'copy-secret': 'Nothing was copied, as the text is that of a password, card or code field.',
  paste: "The page tried to read the user's clipboard, which an agent's action may not. Use page_fill.",
  fullscreen: "The page was kept from going full screen, which would take over the user's display.",
  print: "The page was kept from opening the browser's print window, which an agent cannot use.",
  'file-chooser':
    'The page asked for a file chooser, which was not opened. To choose files, call page_upload with the same target.',
};

export function gestureWarnings(
  { driver: { input } }: Job,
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
