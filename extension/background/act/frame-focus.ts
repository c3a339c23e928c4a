// The focus between documents. Each document moves only its own.

import { within } from '../../../protocol/rpc/waiting.ts';
import type { TabStep } from '../../messages/input-calls.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import { frameIn, pathTo } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { findFocused } from '../job/locate.ts';

const MAX_STEPS = 100;

/** Gives `document` the focus, so that a field elsewhere is left and later keys come here. */
export async function focusDocument(job: Job, document: PageDocument): Promise<void> {
  if ((await job.frames()).length === 1) return;
  const holder = (await within(SIDE_ANSWER_MS, findFocused(job)))?.document;
  if (holder === document) return;
  await holder?.call('moveFocus', null);
  for (const step of await pathTo(job, document)) await step.document.call('moveFocus', step.owner);
}

/** Carries a Tab on into or out of frames. Past the page's last stop comes its first. */
export async function followTab(job: Job, from: PageDocument, first: TabStep, back: boolean): Promise<void> {
  let [document, step, wrapped] = [from, first, false];
  for (let count = 0; step !== 'moved' && count < MAX_STEPS; count++) {
    let ref: string | null = null;
    if (step === 'left') {
      const outer = (await pathTo(job, document)).at(-1);
      if (outer) [document, ref] = [outer.document, outer.owner];
      else if (wrapped) return;
      else wrapped = true;
    } else {
      const inner = await frameIn(job, document, step.frame);
      if (inner) document = inner;
      else ref = step.frame;
    }
    step = await document.call('tabFrom', { ref, back });
  }
}
