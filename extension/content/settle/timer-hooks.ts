import { CLOCK } from '../../messages/timer-hook-events.ts';

/** True when the clock cancelled the event. */
export function tellTimerHooks(message: keyof typeof CLOCK): boolean {
  return !document.dispatchEvent(new Event(CLOCK[message], { cancelable: true }));
}
