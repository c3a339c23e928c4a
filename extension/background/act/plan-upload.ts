// page_upload. The files' bytes go to the document, which makes files of them. That is the same in both browsers, and
// needs no access of the extension to the user's files.

import type { Point } from '../../../protocol/model/geometry.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { PIECE_BYTES, type ReadFilePiece, type UploadFile } from '../../../protocol/model/upload.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { failureOf, LastingError, TabshotError } from '../../../protocol/rpc/errors.ts';
import { withDeadline, within } from '../../../protocol/rpc/waiting.ts';
import type { Aim, Effect } from '../../messages/input-calls.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { findAll, type Match } from '../job/find-target.ts';
import { allDocuments } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { pickOne } from '../job/locate.ts';
import { beforeSending, wasNotSent } from '../tab/input.ts';
import type { Of, Plan } from './plan.ts';
import { placeIn } from './plan-pointer.ts';
import type { ActionSender } from './sender.ts';

const UPLOAD_MS = 50_000;
const PIECES_AT_ONCE = 4;
/** A page may ask its server before it opens the chooser. */
const CHOOSER_MS = 3000;

/** A selector that names file inputs finds the hidden ones too. */
async function matchesOf(job: Job, target: Target): Promise<Match[]> {
  const { selector, ref, text, role } = target;
  const shown = await findAll(job, target);
  if (!selector || ref || text || role) return shown;
  const inputs = await Promise.all(
    (await allDocuments(job)).map(async (document) => {
      const refs = await document.call('fileInputs', selector).catch(ignoring('the frame has gone'));
      return (refs ?? []).map((one) => ({ document, ref: one }));
    }),
  );
  return inputs.some(({ length }) => length) ? inputs.flat() : shown;
}

async function sendFiles(document: PageDocument, files: UploadFile[], readPiece: ReadFilePiece): Promise<void> {
  const pieces = files.flatMap((file, index) =>
    Array.from({ length: Math.ceil(file.size / PIECE_BYTES) || 1 }, (_, n) => ({ file, index, at: n * PIECE_BYTES })),
  );
  // A piece passes through five processes, which all have work only while several are on their way.
  const added: Promise<unknown>[] = [];
  for (const { file, index, at } of pieces) {
    await added.at(-PIECES_AT_ONCE);
    const adding = Promise.all([readPiece({ key: file.key, at }), added.at(-1)]).then(([base64]) =>
      document.call('addFilePiece', { ...file, index, base64 }),
    );
    adding.catch(ignoring('the next piece fails with it'));
    added.push(adding);
  }
  await added.at(-1);
}

const tooSlow = (): TabshotError =>
  new TabshotError('TIMEOUT', 'The files did not reach the page in time. Nothing was uploaded.');

const notUploaded = (error: unknown): Effect['failure'] => {
  const { code, message } = failureOf(error);
  return { code, message: `The target was clicked, and no file was given to the page. ${message}` };
};

async function chooserOf(document: PageDocument): Promise<string> {
  const input = await within(CHOOSER_MS, document.call('openedChooser', null));
  if (input) return input;
  throw new TabshotError(
    'TARGET_NOT_ACTIONABLE',
    'It opened no file chooser. Look at the page, or give the file input by a selector such as input[type=file].',
  );
}

async function clickAndChoose(job: Job, document: PageDocument, aim: Aim, point: Point): Promise<Effect> {
  await beforeSending(document.call('expectChooser', null));
  const target = { ...placeIn(job, document, point), aim };
  let clicked: Effect = {};
  let input: string;
  try {
    clicked = await job.driver.input.click(target, { button: 'left', count: 1 });
    input = await chooserOf(document);
  } catch (error) {
    if (wasNotSent(error) && !clicked.control) throw error;
    return { openings: clicked.openings, failure: notUploaded(error) };
  }
  return document.call('chooseFiles', input).catch((error) => {
    // Any other error comes of the page's own handlers, which have the files by then.
    if (!wasNotSent(error)) throw error;
    return { failure: notUploaded(error) };
  });
}

export async function planUpload(
  job: Job,
  { target, files }: Of<'upload'>,
  sender: Pick<ActionSender, 'uploadDocument' | 'readFilePiece'>,
): Promise<Plan> {
  const { document, ref } = await pickOne(await matchesOf(job, target), target);
  const aim = { ref, target, trustsRef: false };
  const names = files.map(({ name }) => name);
  const { control, input, documentBegan } = await document.call('uploadTarget', { aim, names });
  // Another page, even of the same site, may have an input that matches and belongs to someone else's record.
  sender.uploadDocument ??= documentBegan;
  if (sender.uploadDocument !== documentBegan)
    throw new LastingError('PAGE_CHANGED', 'The page went away before it had the files. Nothing was uploaded.');
  const findSpot = (): Promise<Point> => document.call('spotToClick', aim);
  return {
    document,
    ref,
    aim,
    sendMs: UPLOAD_MS + 2 * CHOOSER_MS,
    event: { eventType: 'upload', control, files: names },
    // An input is often hidden, or lies unseen under the button that stands for it.
    ...(input ? { keepsFocus: true } : { findSpot, keepsFocus: job.driver.input.trusted }),
    async send(spot) {
      await beforeSending(
        withDeadline({ ms: UPLOAD_MS, late: tooSlow }, () => sendFiles(document, files, sender.readFilePiece)),
      );
      if (input) return document.call('chooseFiles', input);
      return clickAndChoose(job, document, aim, spot ?? (await findSpot()));
    },
  };
}
