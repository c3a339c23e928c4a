import { pageChanged } from '../../messages/page-calls.ts';
import type { SettleCalls } from '../../messages/settle-calls.ts';
import { nextFrame, nextTask } from '../dom/next-frame.ts';
import { CatchUp } from './catch-up.ts';
import { Motion } from './motion.ts';
import { readPageState } from './page-state.ts';
import { tellTimerHooks } from './timer-hooks.ts';

export async function afterNextFrame(): Promise<void> {
  await nextFrame();
  // A hidden page's animation frames are run by the timer hooks, and should be part of the report that follows.
  if (document.hidden && tellTimerHooks('poll')) await nextTask();
}

export function settleCalls(closed: AbortSignal): SettleCalls {
  let motion: Motion | undefined;
  let current: CatchUp | undefined;
  const catchUp = (): CatchUp => {
    if (!current) throw pageChanged();
    return current;
  };
  closed.addEventListener('abort', () => current?.stop());
  return {
    readPageState,
    catchUp() {
      current = new CatchUp();
    },
    async catchUpReport({ afterFrame }) {
      if (afterFrame) await afterNextFrame();
      return catchUp().report();
    },
    giveUpCatchingUp: () => catchUp().giveUp(),
    caughtUp() {
      catchUp().finish();
      current = undefined;
    },
    watchMotion() {
      motion ??= new Motion(closed);
    },
    isMoving(since) {
      motion ??= new Motion(closed);
      return motion.isMoving(since);
    },
  };
}
