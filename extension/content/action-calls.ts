// A document's first and last step of an action, around the events that input/ or the browser sends.
import type { ActionCalls } from '../messages/action-calls.ts';
import { reportGestures, watchGestures } from './guards/gestures.ts';
import type { ActionWatch } from './settle/calls.ts';

export function actionCalls({ watchAction, endLook }: ActionWatch, closed: AbortSignal): ActionCalls {
  return {
    beginAction: ({ limitMs, gestures }) => ({
      activity: limitMs === undefined ? undefined : watchAction(limitMs),
      needsGestureHooks: gestures !== undefined && !watchGestures(gestures.blackout, closed),
    }),
    endAction(rested) {
      endLook(rested);
      return reportGestures();
    },
  };
}
