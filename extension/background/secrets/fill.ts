import browser from 'webextension-polyfill';
import { type Control, TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import type { Allowance, WriteOutcome } from '../../../protocol/calls/secrets.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Scope } from '../../../protocol/model/policy.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Serving } from '../../../protocol/rpc/peer.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { type PageConnection, pageChanged } from '../../messages/page-calls.ts';
import { focusDocument } from '../act/frame-focus.ts';
import { NavigationTracker } from '../navigation/navigation-tracker.ts';
import { retryUntilDeadline } from '../settle/retry.ts';
import type { Match } from '../tabs/find-target.ts';
import { bringInReach, findOne, freeSpot } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { askEachDocument } from './each-document.ts';

/** A page that leaves when its field gets the focus has said so by then. */
const AFTER_FOCUS_MS = 100;
/** Time to scroll through a list of all countries, on a busy machine. */
const WRITE_MS = 20_000;

export const originOf = (url: string): string => URL.parse(url)?.origin ?? 'null';

/**
 * The origins of a linked document and of the tab, as the browser has them, if the token lists those and every frame
 * between. The link dies with its document, so what is then sent on it goes to that origin or nowhere.
 */
async function allowedOrigins(
  connection: TabConnection,
  link: PageConnection,
  allowance: Allowance,
): Promise<{ own: string; top: string }> {
  const { origins, frameOrigins, pages } = allowance;
  const frames = (await browser.webNavigation.getAllFrames({ tabId: connection.tab.id })) ?? [];
  const chain: string[] = [];
  for (let id = link.frameId; id >= 0; ) {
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
    const around = await connection.pathTo(link);
    for (const step of [...around, { link }]) await step.link.call('refuseOtherPage', allowance);
  }
  return { own: chain.at(-1) ?? top, top };
}

const spotOn =
  ({ link, ref }: Match, { kind }: Allowance) =>
  (): Promise<Point> =>
    link.call('spotOnField', { ref, kind });

async function refuseFaintFrames(connection: TabConnection, { link }: Match): Promise<void> {
  for (const step of await connection.pathTo(link)) await step.link.call('refuseFaint', step.owner);
}

async function findField(connection: TabConnection, target: Target): Promise<Match> {
  try {
    return await findOne(connection, target);
  } catch (error) {
    const { selector } = target;
    if (!selector || !hasCode(error, 'TARGET_NOT_FOUND')) throw error;
    const hidden = await Promise.all((await connection.allLinks()).map((link) => link.call('has', selector)));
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
async function focusAndStay(connection: TabConnection, { link, ref }: Match): Promise<void> {
  const tracker = new NavigationTracker();
  try {
    await focusDocument(connection, link);
    await link.call('moveFocus', ref);
    await sleep(AFTER_FOCUS_MS, connection.signal);
  } finally {
    tracker.stop();
  }
  const { leavingFrames } = tracker.of(connection.tab.id);
  if (leavingFrames.has(0) || leavingFrames.has(link.frameId))
    throw new TabshotError('FIELD_NOT_ALLOWED', 'The page navigated as the field got the focus. Nothing was typed.');
}

export function checkField(
  scope: Scope,
  target: Target,
  allowance: Allowance,
  signal: AbortSignal,
): Promise<{ control: Control; origin: string; pageNames: string[] }> {
  return retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) => {
    await allowedOrigins(connection, await connection.link(), allowance);
    const { link, ref } = await findField(connection, target);
    const { own, top } = await allowedOrigins(connection, link, allowance);
    const control = await link.call('secretFieldFor', { ref, kind: allowance.kind });
    const field = { link, ref: control.ref };
    const check = (): Promise<void> => link.call('checkSecretField', { ...allowance, ref: field.ref, origin: own });
    await bringInReach(connection, field, spotOn(field, allowance));
    await refuseFaintFrames(connection, field);
    await check();
    await focusAndStay(connection, field);
    await check();
    const names = await askEachDocument(connection, (each) => each.call('idsAndClasses', null));
    return { control, origin: top, pageNames: names.flat() };
  }).catch(asFieldError);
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
  return retryUntilDeadline<WriteOutcome>(scope, { ms: 0, signal }, async (connection) => {
    const field = await findOne(connection, { ref });
    const { own } = await allowedOrigins(connection, field.link, allowance);
    await Promise.all([freeSpot(connection, field, spotOn(field, allowance)), refuseFaintFrames(connection, field)]);
    if (field.link.closed.aborted) throw pageChanged();
    mayBeSent = true;
    try {
      const kept = await field.link.call('writeSecret', { ...allowance, ref, origin: own, value }, { ms: WRITE_MS });
      return kept ? 'written' : 'rejected';
    } catch (error) {
      if (hasCode(error, 'PAGE_CHANGED')) return 'gone';
      if (hasCode(error, 'PAGE_UNRESPONSIVE') || hasCode(error, 'DIALOG_OPEN')) return 'unresponsive';
      throw error;
    }
  }).catch((error) => {
    if (!mayBeSent) note('unsent');
    return asFieldError(error);
  });
}
