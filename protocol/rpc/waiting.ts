import type { TabshotError } from './errors.ts';

/** Settles as `work` does, or rejects with the signal's reason as soon as it aborts. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return signal ? unlessAborted(elapsed, signal).finally(() => clearTimeout(timer)) : elapsed;
}

/** The result of `work`, or undefined when it takes longer than `ms`. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

const STEP_MS = 1000;

/** Like `setTimeout`, but counted in steps, so that a machine that sleeps meanwhile loses one step at most. */
function afterAwake(ms: number, then: () => void): () => void {
  let timer: ReturnType<typeof setTimeout>;
  const wait = (left: number): void => {
    timer = left > STEP_MS ? setTimeout(() => wait(left - STEP_MS), STEP_MS) : setTimeout(then, left);
  };
  wait(ms);
  return () => clearTimeout(timer);
}

/** Runs `work` with a signal that also aborts, with `late`, after `ms` of being awake. Rejects at once on either. */
export async function withDeadline<T>(
  { ms, late, signal }: { ms: number; late: () => TabshotError; signal?: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const limit = new AbortController();
  const stopTimer = afterAwake(ms, () => limit.abort(late()));
  const abort = (): void => limit.abort(signal?.reason);
  signal?.addEventListener('abort', abort, { once: true });
  try {
    return await unlessAborted(work(limit.signal), limit.signal);
  } finally {
    stopTimer();
    signal?.removeEventListener('abort', abort);
  }
}
