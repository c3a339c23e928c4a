import type { Target } from '../../../protocol/model/target.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import type { Found } from '../../messages/read-calls.ts';
import { allDocuments, documentsInView } from './frame-tree.ts';
import type { Job } from './job.ts';

export interface Match {
  document: PageDocument;
  ref: string;
  /** Whether the element holds another document. */
  isFrame?: boolean;
}

type FoundIn = Found & { document: PageDocument };

async function findIn({ policy }: Job, document: PageDocument, target: Target): Promise<FoundIn> {
  try {
    return {
      document,
      ...(await document.call('find', { ...target, followsRef: !policy.blackout }, { ms: WHOLE_PAGE_MS })),
    };
  } catch (error) {
    if (document.frameId === 0 || hasCode(error, 'INVALID_INPUT') || hasCode(error, 'SELECTOR_REFUSED')) throw error;
    return { document, refs: [], frames: [], exact: false };
  }
}

function matchesOf(found: FoundIn[]): Match[] {
  // Text that is an element's whole text wins over text that is part of another's, across frames too.
  const best = found.some(({ exact }) => exact) ? found.filter(({ exact }) => exact) : found;
  return best.flatMap(({ document, refs, frames }) =>
    refs.map((ref) => ({ document, ref, isFrame: frames.includes(ref) })),
  );
}

/** Every visible element that matches, `nth` aside: those of the top document in order, then those of each frame. */
export async function findEverywhere(job: Job, target: Target): Promise<Match[]> {
  return matchesOf(await Promise.all((await allDocuments(job)).map((document) => findIn(job, document, target))));
}

/** The same, but the frames that are out of view are left alone if the other documents have the one element that is meant. */
export async function findAll(job: Job, target: Target): Promise<Match[]> {
  const top = await job.document();
  const [inTop, frames] = await Promise.all([findIn(job, top, target), job.frames()]);
  if (frames.length <= 1 || (target.ref && inTop.refs.length > 0)) return matchesOf([inTop]);
  const [, ...inView] = target.nth === undefined ? await documentsInView(job, top) : [];
  const near = [inTop, ...(await Promise.all(inView.map((document) => findIn(job, document, target))))];
  const matches = matchesOf(near);
  const isMeant = target.nth === undefined ? matches.length === 1 : matches.length > target.nth;
  return isMeant && (!target.text || near.some(({ exact }) => exact)) ? matches : findEverywhere(job, target);
}

export function notFound(target: Target, count: number): TabshotError {
  const cause = count
    ? `Only ${count} visible elements match, and nth counts from 0.${target.text ? ' A whole match of the text hides the partial ones.' : ''}`
    : target.ref
      ? 'The ref is of an element that has gone or is hidden.'
      : 'No visible element matches the target.';
  return new TabshotError('TARGET_NOT_FOUND', `${cause} Look again with page_snapshot or page_screenshot.`);
}
