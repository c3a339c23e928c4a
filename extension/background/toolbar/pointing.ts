// The person points at elements for an agent, one after the other, and writes a note on each. The host keeps them.
import { hostCalls } from '../../../protocol/calls/host.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import type { HostLink } from '../link/host-link.ts';

/** After this long without a click or a note, the person has walked away. */
export const PICK_MS = 5 * 60_000;

export async function pointForAgent(top: PageDocument, tab: number, link: HostLink): Promise<null> {
  const host = caller(hostCalls, link);
  for (;;) {
    const ref = await top.call('pointAtElement', null, { ms: PICK_MS });
    if (ref === null) return null;
    // The note comes second, as its field takes the focus, which can change the page.
    const id = await host.draftPick({ tab, ref });
    const note = await top.call('askForNote', null, { ms: PICK_MS });
    if (note !== null) await host.keepPick({ id, note });
  }
}
