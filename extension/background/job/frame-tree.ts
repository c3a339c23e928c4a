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

/** The frames directly in `parent`, each with the ref of its element. */
export async function childrenOf(job: Job, parent: PageDocument): Promise<FrameStep[]> {
  const frames = (await job.frames()).filter(({ parentFrameId }) => parentFrameId === parent.frameId);
  const steps = (await reachable(job, frames)).map(async (document) => {
    const owner = await driver.frameOwner(parent, document).catch(ignoring('the frame has gone'));
    return owner ? [{ document, owner }] : [];
  });
  return (await Promise.all(steps)).flat();
}

export async function frameIn(job: Job, parent: PageDocument, owner: string): Promise<PageDocument | undefined> {
  return (await childrenOf(job, parent)).find((child) => child.owner === owner)?.document;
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
