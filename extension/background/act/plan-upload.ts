// page_upload. The files' bytes go to the document, which makes files of them. That is the same in both browsers, and
// needs no access of the extension to the user's files.
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { PIECE_BYTES, type ReadFilePiece, type UploadFile } from '../../../protocol/model/upload.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { failureOf, LastingError, TabshotError } from '../../../protocol/rpc/errors.ts';
import { withDeadline, within } from '../../../protocol/rpc/waiting.ts';
import type { Aim, Effect } from '../../messages/input-calls.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import { beforeSending, wasNotSent } from '../driver/input.ts';
import { findAll, type Match } from '../tabs/find-target.ts';
import { pickOne } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import type { Of, Plan } from './plan.ts';
import { placeIn } from './plan-pointer.ts';

const UPLOAD_MS = 50_000;
/** A page may ask its server before it opens the chooser. */
const CHOOSER_MS = 3000;

/** What lasts over the tries of one call. */
export interface Upload {
  readPiece: ReadFilePiece;
  /** Of the document in which the target was first found. */
  documentBegan?: number;
}

/** A selector that names file inputs finds the hidden ones too. */
async function matchesOf(connection: TabConnection, target: Target): Promise<Match[]> {
  const { selector, ref, text, role } = target;
  const shown = await findAll(connection, target);
  if (!selector || ref || text || role) return shown;
  const inputs = await Promise.all(
    (await connection.allLinks()).map(async (link) => {
      const refs = await link.call('fileInputs', selector).catch(ignoring('the frame has gone'));
      return (refs ?? []).map((one) => ({ link, ref: one }));
    }),
  );
  return inputs.some(({ length }) => length) ? inputs.flat() : shown;
}

async function sendFiles(link: PageConnection, files: UploadFile[], readPiece: ReadFilePiece): Promise<void> {
  for (const [index, file] of files.entries()) {
    const { key, size } = file;
    let base64 = await readPiece({ key, at: 0 });
    for (let next = PIECE_BYTES; ; next += PIECE_BYTES) {
      const adding = link.call('addFilePiece', { ...file, index, base64 });
      [base64] = await Promise.all([next < size ? readPiece({ key, at: next }) : '', adding]);
      if (next >= size) break;
    }
  }
}

const tooSlow = (): TabshotError =>
  new TabshotError('TIMEOUT', 'The files did not reach the page in time. Nothing was uploaded.');

const notUploaded = (error: unknown): Effect['failure'] => {
  const { code, message } = failureOf(error);
  return { code, message: `The target was clicked, and no file was given to the page. ${message}` };
};

async function chooserOf(link: PageConnection): Promise<string> {
  const input = await within(CHOOSER_MS, link.call('openedChooser', null));
  if (input) return input;
  throw new TabshotError(
    'TARGET_NOT_ACTIONABLE',
    'It opened no file chooser. Look at the page, or give the file input by a selector such as input[type=file].',
  );
}

async function clickAndChoose(
  connection: TabConnection,
  link: PageConnection,
  aim: Aim,
  point: Point,
): Promise<Effect> {
  await beforeSending(link.call('expectChooser', null));
  const target = { ...placeIn(connection, link, point), aim };
  let clicked: Effect = {};
  let input: string;
  try {
    clicked = await connection.input.click(target, { button: 'left', count: 1 });
    input = await chooserOf(link);
  } catch (error) {
    if (wasNotSent(error) && !clicked.control) throw error;
    return { openings: clicked.openings, failure: notUploaded(error) };
  }
  return link.call('chooseFiles', input).catch((error) => {
    // Any other error comes of the page's own handlers, which have the files by then.
    if (!wasNotSent(error)) throw error;
    return { failure: notUploaded(error) };
  });
}

export async function planUpload(
  connection: TabConnection,
  { target, files }: Of<'upload'>,
  upload: Upload,
): Promise<Plan> {
  const { link, ref } = await pickOne(await matchesOf(connection, target), target);
  const aim = { ref, target, trustsRef: false };
  const names = files.map(({ name }) => name);
  const { control, input, documentBegan } = await link.call('uploadTarget', { aim, names });
  // Another page, even of the same site, may have an input that matches and belongs to someone else's record.
  upload.documentBegan ??= documentBegan;
  if (upload.documentBegan !== documentBegan)
    throw new LastingError('PAGE_CHANGED', 'The page went away before it had the files. Nothing was uploaded.');
  const findSpot = (): Promise<Point> => link.call('spotToClick', aim);
  return {
    ...{ link, ref, aim, sendMs: UPLOAD_MS + 2 * CHOOSER_MS },
    event: { eventType: 'upload', control, files: names },
    // An input is often hidden, or lies unseen under the button that stands for it.
    ...(input ? { keepsFocus: true } : { findSpot, keepsFocus: connection.input.trusted }),
    async send(spot) {
      await beforeSending(
        withDeadline({ ms: UPLOAD_MS, late: tooSlow }, () => sendFiles(link, files, upload.readPiece)),
      );
      if (input) return link.call('chooseFiles', input);
      return clickAndChoose(connection, link, aim, spot ?? (await findSpot()));
    },
  };
}
