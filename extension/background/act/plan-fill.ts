// The background's part of one fill. The document leads (content/forms/field-fill.ts), and asks for real input and for
// time as it goes.

import type { FieldText } from '../../../protocol/calls/act.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import type { FieldKind, FillNeed, FillOrder, FillResult } from '../../messages/form-calls.ts';
import type { Aim } from '../../messages/input-calls.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { allDocuments } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { findOne } from '../job/locate.ts';
import { wasNotSent } from '../tab/input.ts';
import type { Plan } from './plan.ts';
import { placeIn } from './plan-pointer.ts';

/** A fill may try two ways into an editor, and wait for each to show. */
const FILL_MS = 10_000;

/**
 * Has the other documents stop real typing, which a page could steer there by moving the focus. Undefined when a frame
 * is out of reach. The document then makes the edit itself, which cannot go astray. That does as well for a plain text
 * box, so for one of those no frame is opened that the job has had no use for.
 */
async function guardOthers(job: Job, document: PageDocument, kind: FieldKind): Promise<PageDocument[] | undefined> {
  if (kind === 'other') return [];
  const frames = (await job.frames()).filter(({ errorOccurred }) => !errorOccurred);
  if (kind === 'text box' && !frames.every(({ frameId }) => job.hasOpened(frameId))) return undefined;
  const documents = frames.length > 1 ? await allDocuments(job) : [document];
  if (!frames.every(({ frameId }) => documents.some((one) => one.frameId === frameId))) return undefined;
  const others = documents.filter((other) => other !== document);
  await Promise.all(others.map((other) => other.call('guardTyping', true).catch(ignoring('the frame has gone'))));
  return others;
}

/** Does what a fill needs before its document can go on. */
export async function supply(job: Job, document: PageDocument, step: FillNeed): Promise<unknown> {
  const { input } = job.driver;
  if (step.need === 'text') return input.insertText?.(step.text);
  if (step.need === 'blank key') return input.blankKey?.(step.type).catch(ignoring('the edit needs no key'));
  if (step.need === 'key') return input.press(document, step.ref, step.stroke);
  if (step.need === 'click' || step.need === 'press') {
    const aim = { ref: step.ref, target: { ref: step.ref }, trustsRef: true };
    const place = placeIn(job, document, await document.call('spotToClick', aim));
    return input.click({ ...place, aim }, { button: 'left', count: 1, isDirect: step.need === 'press' });
  }
  await job.renderIfHidden().catch(ignoring('the field is read as it stands'));
  return sleep(step.ms, job.signal);
}

async function fill(
  job: Job,
  document: PageDocument,
  { kind, ...order }: Omit<FillOrder, 'by'> & { kind: FieldKind },
  onEdit: () => void,
): Promise<FillResult> {
  const { trusted } = job.driver.input;
  const guarded = trusted ? await guardOthers(job, document, kind) : undefined;
  try {
    // A script's edit is made in one go with the move of the focus. Real input waits for the document's first answer.
    if (!guarded) onEdit();
    let step = await document.call('beginFill', {
      ...order,
      by: guarded ? 'real input' : trusted ? 'script in a key' : 'script',
    });
    while ('need' in step) {
      const { need } = step;
      if (need !== 'press') onEdit();
      await supply(job, document, step).catch((error) => {
        // The document knows of a key that was held back, and asks for it again. A click starts the fill over.
        if (!wasNotSent(error) || need === 'click' || need === 'press') throw error;
      });
      step = await document.call('resumeFill', null);
    }
    return step;
  } finally {
    for (const other of guarded ?? []) other.call('guardTyping', false).catch(ignoring('the frame has gone'));
  }
}

export interface FillPlan extends Plan {
  aim: Aim;
  text: string;
  /** False until the edit is on its way. Leaving the field before can open a dialog, or load a page. */
  mayHaveText: boolean;
  /** Set once the document has said what came of the fill. */
  result?: FillResult;
}

export async function planFill(job: Job, { target, text }: FieldText, previous: Plan | undefined): Promise<FillPlan> {
  const { blackout = false } = job.policy;
  const { document, ref } = await findOne(job, target);
  const aim = { ref, target, trustsRef: blackout };
  const { shown, spot, kind, ...facts } = await document.call('fieldToFill', { aim, text });
  const plan: FillPlan = {
    document,
    ref: shown,
    aim,
    text,
    sendMs: FILL_MS,
    isInSameDocument: previous?.document === document,
    // A script sets a select or a date in every browser.
    mayHaveText: !facts.control.takesText && facts.checked === undefined,
    event: { eventType: 'input', ...facts },
    spot,
    findSpot: () => document.call('spotToFill', aim),
    async send() {
      plan.result = await fill(job, document, { aim, text, kind, mayRead: !blackout }, () => {
        plan.mayHaveText = true;
      });
      return { control: plan.result.control, value: plan.result.value };
    },
  };
  return plan;
}
