import { TabshotError } from '../../protocol/errors.ts';
import type { Stirrings } from './activity.ts';
import { CatchUp, fallBehind } from './catch-up.ts';
import { tellClock } from './clock-events.ts';
import { outsideDialog } from './dialog-guard.ts';
import { type Glance, glance } from './glance.ts';
import { muteBlur } from './mute-blur.ts';
import { nextFrame, nextTask } from './next-frame.ts';
import { type PanelSearch, searchPanels } from './panel.ts';
import { pickElement } from './picker.ts';
import { noteChange, presented } from './presented.ts';
import { type Aim, type Report, Stage, type StageSpec, type View } from './stage.ts';

function begun<T>(work: T | undefined): T {
  if (!work) throw new TabshotError('PAGE_CHANGED', 'The page was left during the capture. Try again.');
  return work;
}

async function rendered(): Promise<void> {
  await nextFrame();
  // A hidden page's animation frames are run by the clock, and should be part of the report that follows.
  if (document.hidden && tellClock('poll')) await nextTask();
}

export function captureCalls(closed: AbortSignal) {
  let current: Stage | undefined;
  let catchUp: CatchUp | undefined;
  const stage = (): Stage => begun(current);
  const strike = (): void => {
    if (!current) return;
    noteChange();
    fallBehind();
    current.strike();
    current = undefined;
  };
  closed.addEventListener('abort', () => {
    strike();
    catchUp?.stop();
  });

  return {
    outsideDialog: (_: null): Promise<void> => outsideDialog(),
    glance: (_: null): Glance => glance(),
    nextFrame: (_: null): Promise<void> => nextFrame(),
    muteBlur: (_: null): void => muteBlur(closed),
    presented: (_: null): Promise<void> => presented(),
    searchPanels: (_: null): PanelSearch => searchPanels(),
    pickElement: (_: null): Promise<string | null> => pickElement(closed),
    catchUp(_: null): void {
      catchUp = new CatchUp();
    },
    async catchUpReport({ afterFrame }: { afterFrame: boolean }): Promise<Stirrings> {
      if (afterFrame) await rendered();
      return begun(catchUp).report();
    },
    caughtUp(_: null): void {
      begun(catchUp).finish();
      catchUp = undefined;
    },
    stage(spec: StageSpec): View {
      // The clock is started beside this call, and must stop even if staging fails.
      closed.addEventListener('abort', () => tellClock('stop'));
      current = new Stage(spec);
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
    strike: (_: null): void => strike(),
  };
}
