import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { CaptureCalls } from '../../messages/capture-calls.ts';
import { noteChange } from '../dom/wait-for-paint.ts';
import { hiddenContent } from '../layout/panes.ts';
import { pickElement } from '../picker/picker.ts';
import { afterNextFrame } from '../settle/calls.ts';
import { forgetRest } from '../settle/last-rest.ts';
import { unhookTimers } from '../settle/scheduled-work.ts';
import { PreparedDocument } from './prepared-document.ts';

export function captureCalls(closed: AbortSignal): CaptureCalls {
  let current: PreparedDocument | undefined;
  const prepared = (): PreparedDocument => {
    if (!current) throw new TabshotError('PAGE_CHANGED', 'The page was left during the capture. Try again.');
    return current;
  };
  const restore = async (): Promise<void> => {
    if (!current) return;
    noteChange();
    forgetRest();
    const restored = current.restore();
    current = undefined;
    await restored;
  };
  closed.addEventListener('abort', restore);

  return {
    hiddenContent,
    pickElement: () => pickElement(closed),
    prepare(spec) {
      // The timer hooks are installed beside this call, and must go even if it fails.
      closed.addEventListener('abort', unhookTimers);
      if (current) current.turnTo(spec);
      else current = new PreparedDocument(spec);
      return current.view();
    },
    findPanes: () => prepared().findPanes(),
    aim: (aim) => prepared().aim(aim),
    async report({ afterFrame, loading, mark }) {
      if (afterFrame) await afterNextFrame();
      noteChange();
      const report = prepared().report(loading);
      if (mark) prepared().mark();
      return report;
    },
    hold: () => prepared().hold(),
    nudge: () => prepared().nudge(),
    giveUp: () => prepared().giveUp(),
    showFooters: () => prepared().showFooters() ?? null,
    restore,
  };
}
