import { PICTURE_WAIT_MS } from '../../messages/settle-calls.ts';
import type { RunningAnimation } from '../dom/running-animations.ts';

/** Up to this long, even an animation that takes something away is a transition to the page as it is meant to be. */
const TRANSITION_MS = 750;

/** Whether it times a message, such as a toast, that is in view now and will be gone at its end. */
function endsMessage({ effect, target }: RunningAnimation): boolean {
  const { delay = 0, direction } = effect.getComputedTiming();
  const last = effect.getKeyframes().at(direction === 'reverse' ? 0 : -1);
  if (Number(last?.opacity ?? 1) === 0 || last?.visibility === 'hidden') return true;
  if (target.closest('[role=alert], [role=status], [class*=toast i], [class*=snackbar i]')) return true;
  const { position, opacity } = getComputedStyle(target);
  return delay > TRANSITION_MS && position === 'fixed' && opacity === '1';
}

/** A script that delays an animation may move the element by its own clock as well, and that cannot be skipped. */
export function isDelayedByScript({ animation, effect }: RunningAnimation): boolean {
  const isFromStyle = animation instanceof CSSAnimation || animation instanceof CSSTransition;
  return !isFromStyle && Number(animation.currentTime) < Number(effect.getTiming().delay);
}

/** Whether the finished page is the one at this animation's end. */
export function leadsToRest(running: RunningAnimation): boolean {
  const ms = Number(running.effect.getComputedTiming().endTime);
  // One whose end no wait would see is part of the page's life, such as a countdown.
  if (running.animation.timeline !== document.timeline || !(ms <= PICTURE_WAIT_MS)) return false;
  return ms <= TRANSITION_MS || !endsMessage(running);
}
