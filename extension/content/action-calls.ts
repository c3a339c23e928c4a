// A document's first and last step of an action, around the events that input/ or the browser sends.
import type { ActionCalls } from '../messages/action-calls.ts';
import { reportGestures, watchGestures } from './guards/gestures.ts';
import { watchChanges } from './read/change-watch.ts';
import type { ActionWatch } from './settle/calls.ts';

export function actionCalls({ watchAction, endLook }: ActionWatch, closed: AbortSignal): ActionCalls {
  return {
    beginAction({ limitMs, gestures }) {
      if (gestures && !gestures.blackout) watchChanges();
      return {
        activity: limitMs === undefined ? undefined : watchAction(limitMs),
        needsGestureHooks: gestures !== undefined && !watchGestures(gestures.blackout, closed),
      };
    },
    endAction(rested) {
      endLook(rested);
      return reportGestures();
    },
  };
}
