import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { CaptureCalls, SubjectSpec } from '../../messages/capture-calls.ts';
import { noteChange } from '../dom/wait-for-paint.ts';
import { RestingPointer } from '../input/resting-pointer.ts';
import { hiddenContent } from '../layout/panes.ts';
import { pickerCalls } from '../picker/picker.ts';
import { afterNextFrame } from '../settle/calls.ts';
import { forgetRest } from '../settle/last-rest.ts';
import { unhookTimers } from '../settle/scheduled-work.ts';
import { OpenPopups } from './open-popups.ts';
import { PreparedDocument } from './prepared-document.ts';

export function captureCalls(closed: AbortSignal): CaptureCalls {
  let current: PreparedDocument | undefined;
  let subject: SubjectSpec = { kind: 'document' };
  let popups: OpenPopups | undefined;
  let pointer: RestingPointer | undefined;
  const prepared = (): PreparedDocument => {
    if (!current) throw new TabshotError('PAGE_CHANGED', 'The page was left during the capture. Try again.');
    return current;
  };
  const restore = async (): Promise<void> => {
    if (current) {
      noteChange();
      forgetRest();
    }
    const [restored, held] = [current?.restore(), pointer];
    popups?.show();
    current = popups = pointer = undefined;
    await restored;
    await held?.release();
  };
  closed.addEventListener('abort', restore);

  return {
    hiddenContent,
    ...pickerCalls(closed),
    findPopups() {
      popups = new OpenPopups();
      return popups.count > 0 ? { width: innerWidth, height: innerHeight } : null;
    },
    placePopups: () => popups?.finish() ?? { places: [], closed: false },
    prepare(spec) {
      // The timer hooks are installed beside this call, and must go even if it fails.
      closed.addEventListener('abort', unhookTimers);
      if (current) current.turnTo(spec);
      else {
        // These come first, so that their changes do not count as the page's.
        popups?.hide();
        pointer ??= RestingPointer.hold();
        current = new PreparedDocument(spec);
      }
      subject = spec.subject;
      return current.view();
    },
    findPanes: () => prepared().findPanes(),
    aim: (aim) => prepared().aim(aim),
    async report({ afterFrame, heard, mark }) {
      if (afterFrame) await afterNextFrame();
      noteChange();
      const report = prepared().report(heard);
      if (mark) prepared().mark();
      if (mark) popups?.locate(subject, report.view);
      return pointer?.takeStray() ? { ...report, changedInView: true } : report;
    },
    hold: () => prepared().hold(),
    nudge: () => prepared().nudge(),
    giveUp: () => prepared().giveUp(),
    showFooters: () => prepared().showFooters() ?? null,
    restore,
  };
}
