import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import type { PageActivity } from '../../messages/settle-calls.ts';
import type { Job } from '../job/job.ts';

/** The hooks go again when the document's watcher stops. */
export async function hookTimers({ tab }: Job, { frameId }: PageDocument): Promise<void> {
  await tab.documents
    .inject(frameId, '/timer-hooks.js', 'MAIN')
    .catch(ignoring('a sandboxed frame has no scripts to wait for'));
}

/** The activity of a document and of another inside it, as one. */
export function together(outer: PageActivity, inner: PageActivity): PageActivity {
  return {
    changedInView: outer.changedInView || inner.changedInView,
    pending: [...outer.pending, ...inner.pending],
    unfinished: [...outer.unfinished, ...inner.unfinished],
    hidden: outer.hidden,
    beacons: [...(outer.beacons ?? []), ...(inner.beacons ?? [])],
    leaving: outer.leaving || inner.leaving,
  };
}
