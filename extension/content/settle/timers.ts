// What can be known of a page's timers. A hidden page's run late, so a wait for them ends by a timer, not by the clock.
import { type Sending, TIMER_LIST, type Timer, type TimerList } from '../../messages/timer-hook-events.ts';
import { QUEUES } from '../dom/callback-queues.ts';

/** An animation that timers drive takes its next step within this. */
export const STEP_MS = 120;

/** Every timer that was due by this time has run, or was cancelled. */
let ranUntil = -Infinity;
const awaited = new Set<number>();

/** Whether the page's timers that are due by `time` have run. */
export function timersHaveRun(time: number): boolean {
  if (time <= ranUntil) return true;
  if (awaited.has(time)) return false;
  // In a frame without scripts, not even a timer of ours would run.
  if (QUEUES.timer.count() <= 0) return time <= performance.now();
  const afterThem = (): void => {
    awaited.delete(time);
    ranUntil = Math.max(ranUntil, time);
  };
  awaited.add(time);
  QUEUES.timer.book(afterThem, Math.max(0, time - performance.now()) + 2);
  return false;
}

function parseTimer(told: unknown): Timer {
  const { due, chainBegan, every, leaves, kind, repeats } = Object(told);
  return {
    due: Number(due),
    chainBegan: Number(chainBegan),
    every: Number(every ?? Infinity),
    leaves: leaves === true,
    kind: kind && String(kind),
    repeats: repeats === true,
  };
}

function parseSending(told: unknown): Sending {
  const { at, chainBegan, isRequest, beacon } = Object(told);
  return {
    at: Number(at),
    chainBegan: Number(chainBegan),
    isRequest: isRequest === true,
    beacon: beacon && String(beacon),
  };
}

/** Any script of the page can answer in the hooks' place. */
function parseList(json: string): TimerList | undefined {
  try {
    const { seen, timers, sendings } = JSON.parse(json);
    return { seen: Number(seen), timers: Array.from(timers, parseTimer), sendings: Array.from(sendings, parseSending) };
  } catch {
    return undefined;
  }
}

/** Undefined where no hooks answer. */
export function askForTimers(question: string): TimerList | undefined {
  let list: TimerList | undefined;
  const hear = (event: Event): void => {
    if (event instanceof CustomEvent) list = parseList(event.detail);
  };
  document.addEventListener(TIMER_LIST, hear);
  document.dispatchEvent(new Event(question));
  document.removeEventListener(TIMER_LIST, hear);
  return list;
}
