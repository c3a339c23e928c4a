// From one of a job's documents to the frames in it and around it. The browser is asked for the frames each time, as it
// has no event for one that is removed.
import { askAbout } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { driver } from '../current-driver.ts';
import { type FrameInfo, hostToAllow } from '../tab/frames.ts';
import type { Job } from './job.ts';

/** One step from a document into a frame in it. */
export interface FrameStep {
  document: PageDocument;
  /** The ref of the frame's element in that document. */
  owner: string;
}

async function reachable(job: Job, frames: FrameInfo[]): Promise<PageDocument[]> {
  const allowed = frames.filter(({ withheld }) => !withheld);
  const documents = await Promise.allSettled(allowed.map(({ frameId }) => job.currentDocument(frameId)));
  return documents.flatMap((document) => (document.status === 'fulfilled' ? [document.value] : []));
}

/** The top document, then every frame that can be reached. */
export async function allDocuments(job: Job): Promise<PageDocument[]> {
  const [top, frames] = await Promise.all([job.document(), job.frames()]);
  const inner = frames.filter(({ parentFrameId }) => parentFrameId >= 0);
  return [top, ...(await reachable(job, inner))];
}

/** What each document answers, the top one first. A frame that goes away or is stuck is left out. */
export async function askEachDocument<T>(job: Job, ask: (document: PageDocument) => Promise<T>): Promise<T[]> {
  const answers = (await allDocuments(job)).map((document) =>
    document.frameId === 0 ? ask(document) : ask(document).catch(ignoring('a frame has gone or is stuck')),
  );
  return (await Promise.all(answers)).filter((answer) => answer !== undefined);
}

/** A capture asks at each tile, and the answer takes up to three calls. */
const knownOwners = new WeakMap<PageDocument, string>();

async function ownerOf(parent: PageDocument, frame: PageDocument): Promise<string | undefined> {
  const owner = knownOwners.get(frame) ?? (await driver.frameOwner(parent, frame)) ?? undefined;
  if (owner) knownOwners.set(frame, owner);
  return owner;
}

/** A frame that has answered. It has no `owner` if its parent cannot tell which element holds it. */
export type OpenedFrame = Pick<FrameStep, 'document'> & Partial<FrameStep>;

/**
 * Opens the frames directly in `parent` until it has those of these elements, or with no `owners` all of them. Only a frame
 * itself can confirm which element holds it. But ids and indexes both count up as frames are made, which tells where to
 * look first, so the other frames are mostly left alone. One of them that is stuck is never waited for.
 */
export async function openFrames(job: Job, parent: PageDocument, owners?: string[]): Promise<OpenedFrame[]> {
  if (owners?.length === 0) return [];
  const [frames, indexes = []] = await Promise.all([job.frames(), owners && parent.call('frameIndexes', owners)]);
  const children = frames.filter(({ parentFrameId }) => parentFrameId === parent.frameId);
  const opened: OpenedFrame[] = [];
  const isDone = (): boolean => owners?.every((ref) => opened.some(({ owner }) => owner === ref)) === true;
  const done = Promise.withResolvers<void>();
  async function open({ frameId, withheld }: FrameInfo): Promise<void> {
    if (withheld) return;
    const document = await job.currentDocument(frameId);
    opened.push({ document, owner: await ownerOf(parent, document) });
    if (isDone()) done.resolve();
  }
  for (const isLikely of [true, false]) {
    const group = children.filter((_, index) => indexes.includes(index) === isLikely);
    if (!isDone()) await Promise.race([done.promise, Promise.allSettled(group.map(open))]);
  }
  return [...opened];
}

/** The frames that these elements of `parent` hold, or all that are directly in it. */
export async function childrenOf(job: Job, parent: PageDocument, owners?: string[]): Promise<FrameStep[]> {
  const opened = (await openFrames(job, parent, owners)).sort((a, b) => a.document.frameId - b.document.frameId);
  return opened.flatMap(({ document, owner }) =>
    owner && owners?.includes(owner) !== false ? { document, owner } : [],
  );
}

export async function frameIn(job: Job, parent: PageDocument, owner: string): Promise<PageDocument | undefined> {
  return (await childrenOf(job, parent, [owner]))[0]?.document;
}

/** `document`, and the frames that show in its viewport or in theirs. */
export async function documentsInView(job: Job, document: PageDocument): Promise<PageDocument[]> {
  const children = await childrenOf(job, document, await document.call('framesInView', null));
  const inner = children.map((child) => documentsInView(job, child.document).catch(ignoring('the frame has gone')));
  return [document, ...(await Promise.all(inner)).flatMap((documents) => documents ?? [])];
}

/** The documents around `document`, outermost first, each with the ref of the frame element that leads on. */
export async function pathTo(job: Job, document: PageDocument): Promise<FrameStep[]> {
  if (document.frameId === 0) return [];
  const parentId = (await job.frames()).find(({ frameId }) => frameId === document.frameId)?.parentFrameId;
  const parent = parentId === undefined ? undefined : await job.document(parentId);
  const owner = parent && (await driver.frameOwner(parent, document));
  if (!parent || !owner) throw new TabshotError('PAGE_CHANGED', "The target's frame has gone. Try again.");
  return [...(await pathTo(job, parent)), { document: parent, owner }];
}

/** Call it when the agent wants what is in this frame element. If the user could allow the frame, they are asked. */
export async function askAboutFrame(job: Job, { document: parent, owner }: FrameStep): Promise<void> {
  const { policy } = job;
  const frames = policy.allowedHosts ? await job.frames() : [];
  const askable = frames.filter((one) => one.parentFrameId === parent.frameId && hostToAllow(one, policy));
  // The script in such a frame is asked only which element holds it.
  const ifHeldByOwner = async (frame: FrameInfo): Promise<FrameInfo> => {
    const child = await job.tab.documents.open(frame.frameId, job.pageSignal);
    if ((await driver.frameOwner(parent, child).finally(child.close)) === owner) return frame;
    throw new Error('Another element holds this frame.');
  };
  const held = await Promise.any(askable.map(ifHeldByOwner)).catch(ignoring('it holds none of them, or has gone'));
  askAbout(held?.withheld, policy);
}
