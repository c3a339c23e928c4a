import type { Target } from '../../../protocol/model/target.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import type { Found } from '../../messages/read-calls.ts';
import { allDocuments } from './frame-tree.ts';
import type { Job } from './job.ts';

export interface Match {
  document: PageDocument;
  ref: string;
  /** Whether the element holds another document. */
  isFrame?: boolean;
}

/** The visible elements that match, `nth` aside: those of the top document in order, then those of each frame. */
export async function findAll(job: Job, target: Target): Promise<Match[]> {
  const found = await Promise.all(
    (await allDocuments(job)).map(async (document): Promise<Found & { document: PageDocument }> => {
      try {
        return { document, ...(await document.call('find', target, { ms: WHOLE_PAGE_MS })) };
      } catch (error) {
        if (document.frameId === 0 || hasCode(error, 'INVALID_INPUT') || hasCode(error, 'SELECTOR_REFUSED'))
          throw error;
        return { document, refs: [], frames: [], exact: false };
      }
    }),
  );
  // Text that is an element's whole text wins over text that is part of another's, across frames too.
  const best = found.some(({ exact }) => exact) ? found.filter(({ exact }) => exact) : found;
  return best.flatMap(({ document, refs, frames }) =>
    refs.map((ref) => ({ document, ref, isFrame: frames.includes(ref) })),
  );
}

export function notFound(target: Target, count: number): TabshotError {
  const cause = count
    ? `Only ${count} visible elements match, and nth counts from 0.`
    : target.ref
      ? 'The ref is of an element that has gone or is hidden.'
      : 'No visible element matches the target.';
  return new TabshotError('TARGET_NOT_FOUND', `${cause} Look again with page_snapshot or page_screenshot.`);
}
