import { contains, overlaps } from '../../../protocol/model/geometry.ts';
import type { RestCheck, SettleCalls } from '../../messages/settle-calls.ts';
import { nextFrame, nextTask } from '../dom/next-frame.ts';
import { elementOf, refOf } from '../dom/refs.ts';
import { boxOf, isDue, viewportRect } from '../dom/scrollers.ts';
import { awaitedIn, sortAwaited } from './awaited.ts';
import { shows } from './busy-signs.ts';
import { isDisturbed, noteRest } from './catch-up.ts';
import { ActivityWatcher } from './page-activity.ts';
import { readPageState } from './page-state.ts';
import { runFrames, unhookTimers } from './scheduled-work.ts';
import { Survey } from './survey.ts';

export async function afterNextFrame(): Promise<void> {
  await nextFrame();
  // What the page does in its animation frame should be part of the report that follows.
  if (runFrames()) await nextTask();
}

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
  return { ...sortAwaited(awaited, limitMs), hidden: document.hidden, disturbed: isDisturbed() };
}

export function settleCalls(closed: AbortSignal): SettleCalls {
  let watcher: ActivityWatcher | undefined;
  const stop = (): void => {
    watcher?.stop();
    watcher = undefined;
  };
  const watch = (limitMs: number): ActivityWatcher =>
    (watcher ??= new ActivityWatcher(new Survey({ nearView: true }), limitMs));
  closed.addEventListener('abort', stop);
  // The hooks are installed before the watcher that would take them out.
  closed.addEventListener('abort', unhookTimers);
  return {
    readPageState,
    checkRest,
    beginLook({ limitMs, hooked }) {
      stop();
      const activity = watch(limitMs);
      if (hooked) activity.listenToLook(isDisturbed());
      return [...document.querySelectorAll('iframe, frame')].filter((frame) => shows(frame, viewportRect())).map(refOf);
    },
    async reportActivity({ afterFrame, loading, limitMs }) {
      const activity = watch(limitMs);
      if (afterFrame) await afterNextFrame();
      const window = viewportRect();
      const changed = activity.takeChanges().changed.filter((element) => overlaps(boxOf(element), window));
      const awaited = activity.pending(window, changed, { isEnd: false, loading });
      return { ...awaited, changedInView: changed.length > 0, hidden: document.hidden };
    },
    giveUpOn: (kinds) => watcher?.giveUp(kinds),
    endLook(rested) {
      stop();
      if (rested) noteRest();
    },
    readTarget(ref) {
      const element = elementOf(ref);
      const box = boxOf(element);
      const transparent =
        contains(viewportRect(), box) &&
        element.checkVisibility() &&
        !element.checkVisibility({ opacityProperty: true });
      return { place: JSON.stringify(box), transparent };
    },
  };
}
