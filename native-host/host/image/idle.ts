import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const IDLE_MS = 3000;

let timer: NodeJS.Timeout | undefined;

/** Images are large and short-lived, and V8 would keep them for as long as a quiet host allocates nothing new. */
export function collectWhenIdle(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    setFlagsFromString('--expose-gc');
    runInNewContext('gc(); gc()');
  }, IDLE_MS).unref();
}
