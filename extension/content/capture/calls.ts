import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { tellTimerHooks } from '../../messages/timer-hook-events.ts';
import { outsideDialog } from '../dom/dialog-guard.ts';
import { muteBlur } from '../dom/mute-blur.ts';
import { nextFrame, nextTask } from '../dom/next-frame.ts';
import { noteChange, waitForPaint } from '../dom/wait-for-paint.ts';
import { CatchUp, fallBehind } from '../settle/catch-up.ts';
import type { PageActivity } from '../settle/page-activity.ts';
import { type PageState, readPageState } from '../settle/page-state.ts';
import { type PanelSearch, searchPanels } from './panel.ts';
import { pickElement } from './picker.ts';
import { type Aim, PreparedDocument, type PrepareSpec, type Report, type View } from './prepared-document.ts';

function begun<T>(work: T | undefined): T {
  if (!work) throw new TabshotError('PAGE_CHANGED', 'The page was left during the capture. Try again.');
  return work;
}

async function rendered(): Promise<void> {
  await nextFrame();
  // A hidden page's animation frames are run by the clock, and should be part of the report that follows.
  if (document.hidden && tellTimerHooks('poll')) await nextTask();
}

export function captureCalls(closed: AbortSignal) {
  let current: PreparedDocument | undefined;
  let catchUp: CatchUp | undefined;
  const stage = (): PreparedDocument => begun(current);
  const restore = (): void => {
    if (!current) return;
    noteChange();
    fallBehind();
    current.restore();
    current = undefined;
  };
  closed.addEventListener('abort', () => {
    restore();
    catchUp?.stop();
  });

  return {
    outsideDialog: (_: null): Promise<void> => outsideDialog(),
    readPageState: (_: null): PageState => readPageState(),
    nextFrame: (_: null): Promise<void> => nextFrame(),
    muteBlur: (_: null): void => muteBlur(closed),
    waitForPaint: (_: null): Promise<void> => waitForPaint(),
    searchPanels: (_: null): PanelSearch => searchPanels(),
    pickElement: (_: null): Promise<string | null> => pickElement(closed),
    catchUp(_: null): void {
      catchUp = new CatchUp();
    },
    async catchUpReport({ afterFrame }: { afterFrame: boolean }): Promise<PageActivity> {
      if (afterFrame) await rendered();
      return begun(catchUp).report();
    },
    caughtUp(_: null): void {
      begun(catchUp).finish();
      catchUp = undefined;
    },
    stage(spec: PrepareSpec): View {
      // The clock is started beside this call, and must stop even if staging fails.
      closed.addEventListener('abort', () => tellTimerHooks('stop'));
      current = new PreparedDocument(spec);
      return current.view();
    },
    aim: (aim: Aim): View => stage().aim(aim),
    async report({ afterFrame, mark }: { afterFrame: boolean; mark?: boolean }): Promise<Report> {
      if (afterFrame) await rendered();
      noteChange();
      const report = stage().report();
      if (mark) stage().mark();
      return report;
    },
    nudge: (_: null): void => stage().nudge(),
    giveUp: (_: null): void => begun(current ?? catchUp).giveUp(),
    showFooters: (_: null): number | null => stage().showFooters() ?? null,
    restore: (_: null): void => restore(),
  };
}
