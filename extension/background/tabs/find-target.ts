import type { Target } from '../../../protocol/model/target.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import type { Found } from '../../messages/read-calls.ts';
import type { TabConnection } from './tab-connection.ts';

/** Longer than other calls get: a search or a snapshot reads the whole page. */
export const WHOLE_PAGE_MS = 9000;

export interface Match {
  link: PageConnection;
  ref: string;
  /** Whether the element holds another document. */
  isFrame?: boolean;
}

/** The visible elements that match, `nth` aside: those of the top document in order, then those of each frame. */
export async function findAll(connection: TabConnection, target: Target): Promise<Match[]> {
  const found = await Promise.all(
    (await connection.allLinks()).map(async (link): Promise<Found & { link: PageConnection }> => {
      try {
        return { link, ...(await link.call('find', target, { ms: WHOLE_PAGE_MS })) };
      } catch (error) {
        if (link.frameId === 0 || hasCode(error, 'INVALID_INPUT') || hasCode(error, 'SELECTOR_REFUSED')) throw error;
        return { link, refs: [], frames: [], exact: false };
      }
    }),
  );
  // Text that is an element's whole text wins over text that is part of another's, across frames too.
  const best = found.some(({ exact }) => exact) ? found.filter(({ exact }) => exact) : found;
  return best.flatMap(({ link, refs, frames }) => refs.map((ref) => ({ link, ref, isFrame: frames.includes(ref) })));
}

export function notFound(target: Target, count: number): TabshotError {
  const cause = count
    ? `Only ${count} visible elements match, and nth counts from 0.`
    : target.ref
      ? 'The ref is of an element that has gone or is hidden.'
      : 'No visible element matches the target.';
  return new TabshotError('TARGET_NOT_FOUND', `${cause} Look again with page_snapshot or page_screenshot.`);
}
