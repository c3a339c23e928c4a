import browser from 'webextension-polyfill';
import type { Control } from '../../../protocol/calls/act.ts';
import type { Allowance, WriteOutcome } from '../../../protocol/calls/secrets.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Scope } from '../../../protocol/model/policy.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Serving } from '../../../protocol/rpc/peer.ts';
import { sleep, within } from '../../../protocol/rpc/waiting.ts';
import { type PageDocument, pageChanged } from '../../messages/page-calls.ts';
import type { SecretOrder } from '../../messages/secret-calls.ts';
import { focusDocument } from '../act/frame-focus.ts';
import { supply } from '../act/plan-fill.ts';
import type { Match } from '../job/find-target.ts';
import { allDocuments, askEachDocument, pathTo } from '../job/frame-tree.ts';
import { type Job, runJob } from '../job/job.ts';
import { bringInReach, findOne, freeSpot } from '../job/locate.ts';
import { runInPage } from '../job/retry.ts';

/** A page that leaves when its field gets the focus has said so by then. */
const AFTER_FOCUS_MS = 100;
/** Time to scroll through a list of all countries, on a busy machine. */
const WRITE_MS = 20_000;

export const originOf = (url: string): string => URL.parse(url)?.origin ?? 'null';

/**
 * The origins of a document and of the tab, as the browser has them, if the token lists those and every frame
 * between. A port dies with its document, so what is then sent on it goes to that origin or nowhere.
 */
async function allowedOrigins(
  job: Job,
  document: PageDocument,
  allowance: Allowance,
): Promise<{ own: string; top: string }> {
  const { origins, frameOrigins, pages } = allowance;
  const frames = (await browser.webNavigation.getAllFrames({ tabId: job.tab.id })) ?? [];
  const chain: string[] = [];
  for (let id = document.frameId; id >= 0; ) {
    const frame = frames.find(({ frameId }) => frameId === id);
    if (!frame) throw pageChanged();
    chain.unshift(originOf(frame.url));
    id = frame.parentFrameId;
  }
  const [top = 'null', ...inner] = chain;
  const refuse = (what: string): TabshotError =>
    new TabshotError(
      'ORIGIN_NOT_ALLOWED',
      `The token does not list the origin of ${what}. Only the user can add it, with \`tabshot vault add\`.`,
    );
  if (!origins.includes(top)) throw refuse('this page');
  if (inner.some((origin) => !origins.includes(origin) && !frameOrigins.includes(origin)))
    throw refuse("the field's frame, or of one around it");
  if (pages) {
    const around = await pathTo(job, document);
    for (const step of [...around, { document }]) await step.document.call('refuseOtherPage', allowance);
  }
  return { own: chain.at(-1) ?? top, top };
}

const spotOn =
  ({ document, ref }: Match, { kind }: Allowance) =>
  (): Promise<Point> =>
    document.call('spotOnField', { ref, kind });

async function refuseFaintFrames(job: Job, { document }: Match): Promise<void> {
  for (const step of await pathTo(job, document)) await step.document.call('refuseFaint', step.owner);
}

async function findField(job: Job, target: Target): Promise<Match> {
  try {
    return await findOne(job, target);
  } catch (error) {
    const { selector } = target;
    if (!selector || !hasCode(error, 'TARGET_NOT_FOUND')) throw error;
    const hidden = await Promise.all((await allDocuments(job)).map((document) => document.call('has', selector)));
    throw hidden.includes(true) && Object.keys(target).length === 1
      ? new TabshotError('TARGET_NOT_ACTIONABLE', 'The field is hidden.')
      : error;
  }
}

function asFieldError(error: unknown): never {
  if (!hasCode(error, 'TARGET_NOT_ACTIONABLE')) throw error;
  throw new TabshotError('FIELD_NOT_ALLOWED', 'The field is hidden, covered or disabled. Nothing was typed.');
}

/** Focuses the field, and fails if that makes its document, or the tab, set off for another page. */
async function focusAndStay(job: Job, { document, ref }: Match): Promise<void> {
  const began = Date.now();
  await focusDocument(job, document);
  await document.call('moveFocus', ref);
  await sleep(AFTER_FOCUS_MS, job.signal);
  const { leavingFrames } = job.tab.navigation.since(began);
  if (leavingFrames.includes(0) || leavingFrames.includes(document.frameId))
    throw new TabshotError('FIELD_NOT_ALLOWED', 'The page navigated as the field got the focus. Nothing was typed.');
}

export function checkField(
  scope: Scope,
  target: Target,
  allowance: Allowance,
  signal: AbortSignal,
): Promise<{ control: Control; origin: string; pageNames: string[] }> {
  return runInPage(scope, signal, async (job) => {
    await allowedOrigins(job, await job.document(), allowance);
    const { document, ref } = await findField(job, target);
    const { own, top } = await allowedOrigins(job, document, allowance);
    const control = await document.call('secretFieldFor', { ref, kind: allowance.kind });
    const field = { document, ref: control.ref };
    const check = (): Promise<void> => document.call('checkSecretField', { ...allowance, ref: field.ref, origin: own });
    await bringInReach(job, field, spotOn(field, allowance));
    await refuseFaintFrames(job, field);
    await check();
    await focusAndStay(job, field);
    await check();
    const names = await askEachDocument(job, (each) => each.call('idsAndClasses', null));
    return { control, origin: top, pageNames: names.flat() };
  }).catch(asFieldError);
}

/** The value goes only over the document's port, and so to the checked document or nowhere. Real input carries none of it. */
async function fill(job: Job, { document, ref }: Match, order: SecretOrder): Promise<WriteOutcome> {
  let step = await document.call('beginSecret', { ...order, ref }, { ms: WRITE_MS });
  while ('need' in step) {
    await supply(job, document, step);
    step = await document.call('resumeSecret', null, { ms: WRITE_MS });
  }
  return step.kept ? 'written' : 'rejected';
}

/** One try only: a ref names an element of one document, so after any navigation there is nothing to write to. */
export function writeSecret(
  scope: Scope,
  ref: string,
  allowance: Allowance,
  value: string,
  { signal, note }: Serving<'unsent'>,
): Promise<WriteOutcome> {
  let mayBeSent = false;
  return runJob(scope, signal, (job) =>
    job.inPage(async (): Promise<WriteOutcome> => {
      await job.driver.hold().catch((error) => {
        if (!hasCode(error, 'DEBUGGER_UNAVAILABLE')) throw error;
      });
      const field = await findOne(job, { ref });
      const { own } = await allowedOrigins(job, field.document, allowance);
      await Promise.all([freeSpot(job, field, spotOn(field, allowance)), refuseFaintFrames(job, field)]);
      if (field.document.closed.aborted) throw pageChanged();
      mayBeSent = true;
      try {
        const order = { destination: { ...allowance, origin: own }, value, trusted: job.driver.input.trusted };
        return (await job.tab.work.during('input', () => within(WRITE_MS, fill(job, field, order)))) ?? 'unresponsive';
      } catch (error) {
        if (hasCode(error, 'PAGE_CHANGED') || hasCode(error, 'TAB_NOT_FOUND')) return 'gone';
        if (hasCode(error, 'PAGE_UNRESPONSIVE') || hasCode(error, 'DIALOG_OPEN')) return 'unresponsive';
        throw error;
      }
    }),
  ).catch((error) => {
    if (!mayBeSent) note('unsent');
    return asFieldError(error);
  });
}
