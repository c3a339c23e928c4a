// The focus between documents. Each document moves only its own.

import { within } from '../../../protocol/rpc/waiting.ts';
import type { TabStep } from '../../messages/input-calls.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import { findFocused, frameIn } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';

const MAX_STEPS = 100;
const LEAVE_MS = 500;

/** Makes `link` the document that has the focus, so that a field elsewhere is left and later keys come here. */
export async function focusDocument(connection: TabConnection, link: PageConnection): Promise<void> {
  const holder = (await within(LEAVE_MS, findFocused(connection)))?.link;
  if (holder === link) return;
  await holder?.call('moveFocus', null);
  for (const step of await connection.pathTo(link)) await step.link.call('moveFocus', step.owner);
}

/** Carries a Tab on into or out of frames. Past the page's last stop comes its first. */
export async function followTab(
  connection: TabConnection,
  from: PageConnection,
  first: TabStep,
  back: boolean,
): Promise<void> {
  let [link, step, wrapped] = [from, first, false];
  for (let count = 0; step !== 'moved' && count < MAX_STEPS; count++) {
    let ref: string | null = null;
    if (step === 'left') {
      const outer = (await connection.pathTo(link)).at(-1);
      if (outer) [link, ref] = [outer.link, outer.owner];
      else if (wrapped) return;
      else wrapped = true;
    } else {
      const inner = await frameIn(connection, link, step.frame);
      if (inner) link = inner;
      else ref = step.frame;
    }
    step = await link.call('tabFrom', { ref, back });
  }
}
