import { contains, overlaps } from '../../../protocol/model/geometry.ts';
import type { ActivityAtStart } from '../../messages/action-calls.ts';
import {
  type Pending,
  PICTURE_WAIT_MS,
  type RefreshHeader,
  type RestCheck,
  type SettleCalls,
} from '../../messages/settle-calls.ts';
import { keepTimersOnTime } from '../dom/callback-queues.ts';
import { nextTask } from '../dom/next-frame.ts';
import { elementOf, refOf } from '../dom/refs.ts';
import { boxOf, isDue, viewportRect } from '../dom/scrollers.ts';
import { ancestorsOf } from '../dom/tree.ts';
import { awaitedIn, noteOutlasted, sortAwaited } from './awaited.ts';
import { shows } from './busy-signs.ts';
import { readDeparture } from './departure.ts';
import { runFrames, throughNextFrame } from './frames.ts';
import { askForLoadTimers, isDisturbed, mayBeBehind, noteRest, wasOnlyMoved } from './last-rest.ts';
import { watchLeaving } from './leaving.ts';
import { ActivityWatcher } from './page-activity.ts';
import { readPageState } from './page-state.ts';
import { unhookTimers } from './scheduled-work.ts';
import { Survey } from './survey.ts';

export async function afterNextFrame(): Promise<void> {
  await throughNextFrame();
  // What the page does in its animation frame should be part of the report that follows.
  if (runFrames()) await nextTask();
}

/** What outlasted a look since the page was last disturbed. It may be a new element each time, as confetti is. */
const endlessKinds = new Set<Pending>();

function checkRest(limitMs: number): RestCheck {
  const window = viewportRect();
  const awaited = awaitedIn(
    window,
    [document],
    [...document.images].filter(({ complete }) => !complete),
  );
  // One reading cannot tell whether a canvas is being drawn.
  awaited.set(
    'canvas',
    [...document.getElementsByTagName('canvas')].filter((canvas) => isDue(canvas, window)),
  );
  const disturbed = isDisturbed();
  if (disturbed) endlessKinds.clear();
  for (const kind of endlessKinds) noteOutlasted(awaited.get(kind) ?? [], limitMs);
  const { pending, unfinished } = sortAwaited(awaited, limitMs);
  if (mayBeBehind()) pending.push('changes');
  return { pending, unfinished, hidden: document.hidden, disturbed, onlyMoved: wasOnlyMoved() };
}

const framesToWaitFor = (): Element[] =>
  [...document.querySelectorAll('iframe, frame')].filter((frame) => shows(frame, viewportRect()));

/** For action-calls.ts, whose wait shares the job's watcher. */
export interface ActionWatch extends Pick<SettleCalls, 'endLook'> {
  watchAction: (limitMs: number) => ActivityAtStart;
}

export function settleCalls(closed: AbortSignal): SettleCalls & ActionWatch {
  let isLeaving: (() => boolean) | undefined;
  let watcher: ActivityWatcher | undefined;
  let refresh: RefreshHeader | undefined;
  let isLook = false;
  const stop = (): void => {
    watcher?.stop();
    watcher = undefined;
    isLook = false;
  };
  /** Adds that the page is on its way to another. */
  const withDeparture = <Report extends Pick<RestCheck, 'pending' | 'unfinished'>>(report: Report): Report => {
    const { pending, unfinished } = readDeparture(refresh);
    // A timer that is about to leave the page must not be held back.
    if (pending.length > 0) keepTimersOnTime();
    return { ...report, pending: [...report.pending, ...pending], unfinished: [...report.unfinished, ...unfinished] };
  };
  const watch = (limitMs: number): ActivityWatcher =>
    (watcher ??= new ActivityWatcher(new Survey({ nearView: true }), limitMs));
  closed.addEventListener('abort', stop);
  return {
    readPageState,
    askForLoadTimers,
    letPageGoOn() {
      keepTimersOnTime();
      runFrames();
    },
    noteRefreshHeader(header) {
      refresh = header;
    },
    checkRest(limitMs) {
      // The hooks may be installed next, before there is a watcher to take them out.
      closed.addEventListener('abort', unhookTimers);
      askForLoadTimers();
      return withDeparture(checkRest(limitMs));
    },
    beginLook({ limitMs, hooked }) {
      stop();
      isLook = true;
      const activity = watch(limitMs);
      if (hooked) activity.listenToLook(isDisturbed());
      activity.catchUp();
      return framesToWaitFor().map(refOf);
    },
    watchAction(limitMs) {
      stop();
      isLeaving = watchLeaving(closed);
      watch(limitMs).listenToLook(true);
      return { hasFrames: framesToWaitFor().length > 0, hidden: document.hidden };
    },
    async reportActivity({ afterFrame, heard, limitMs }) {
      const activity = watch(limitMs);
      if (afterFrame) await afterNextFrame();
      else runFrames();
      const window = viewportRect();
      const changed = activity.takeChanges().filter((element) => overlaps(boxOf(element), window));
      const awaited = activity.pending(window, changed, { isEnd: false, heard });
      const report = { ...awaited, changedInView: changed.length > 0, hidden: document.hidden, leaving: isLeaving?.() };
      return isLook ? withDeparture(report) : report;
    },
    giveUpOn(kinds) {
      watcher?.giveUp(kinds);
      // A canvas is the same element each time, and another may be a chart.
      if (watcher?.limitMs === PICTURE_WAIT_MS) for (const kind of kinds) if (kind !== 'canvas') endlessKinds.add(kind);
    },
    endLook(rested) {
      stop();
      if (rested) noteRest();
    },
    readTarget(ref) {
      // A slowed page moves it only in the frames that it is given.
      runFrames();
      const element = elementOf(ref);
      const box = boxOf(element);
      const transparent =
        contains(viewportRect(), box) &&
        element.checkVisibility() &&
        !element.checkVisibility({ opacityProperty: true });
      const neverStops = [element, ...ancestorsOf(element)]
        .flatMap((one) => one.getAnimations())
        .some(({ effect }) => effect?.getComputedTiming().iterations === Infinity);
      return { place: neverStops ? '' : JSON.stringify(box), transparent };
    },
  };
}
