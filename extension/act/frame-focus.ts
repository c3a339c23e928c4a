// The focus between documents. Each document moves only its own.
import { within } from '../../protocol/waiting.ts';
import type { PageLink } from '../frames/page-link.ts';
import type { Visit } from '../frames/visit.ts';
import type { TabStep } from '../page/tab-order.ts';
import { findFocused, frameIn } from './aim.ts';

const MAX_STEPS = 100;
const LEAVE_MS = 500;

/** Makes `link` the document that has the focus, so that a field elsewhere is left and later keys come here. */
export async function focusDocument(visit: Visit, link: PageLink): Promise<void> {
  const holder = (await within(LEAVE_MS, findFocused(visit)))?.link;
  if (holder === link) return;
  await holder?.call('moveFocus', null);
  for (const step of await visit.pathTo(link)) await step.link.call('moveFocus', step.owner);
}

/** Carries a Tab on into or out of frames. Past the page's last stop comes its first. */
export async function followTab(visit: Visit, from: PageLink, first: TabStep, back: boolean): Promise<void> {
  let [link, step, wrapped] = [from, first, false];
  for (let count = 0; step !== 'moved' && count < MAX_STEPS; count++) {
    let ref: string | null = null;
    if (step === 'left') {
      const outer = (await visit.pathTo(link)).at(-1);
      if (outer) [link, ref] = [outer.link, outer.owner];
      else if (wrapped) return;
      else wrapped = true;
    } else {
      const inner = await frameIn(visit, link, step.frame);
      if (inner) link = inner;
      else ref = step.frame;
    }
    step = await link.call('tabFrom', { ref, back });
  }
}
