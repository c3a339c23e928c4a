import { askEachDocument } from './frame-tree.ts';
import type { Job } from './job.ts';

/** What the tab's sensitive fields hold or have held. Ask for it last, so that a value which was sent is known by then. */
export async function secretsOf(job: Job): Promise<string[]> {
  const held = await askEachDocument(job, (document) => document.call('sensitiveValues', null));
  return [...held.flat(), ...job.tab.history.secrets];
}
