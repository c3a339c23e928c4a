// Firefox runs a hidden page's timers once a second, or less often, unless the page is processing audio. It decides
// whenever it plans its next wake-up: as its earliest timer is booked or cancelled, and after one has run. Rendering
// silence into memory counts, plays nothing and needs no permission. The browser still runs each timer itself, and none
// early.

/** Missing where the user has switched Web Audio off. */
const Renderer: typeof OfflineAudioContext | undefined = import.meta.env.FIREFOX
  ? window.OfflineAudioContext
  : undefined;
const SAMPLE_RATE = 8000;
/** Some 30 ms of work for one core. A rendering cannot be stopped, so a long one is made of these. */
const PIECE_SAMPLES = 2 ** 23;

let isRendering = false;
let until = 0;

async function renderSilence(Context: typeof OfflineAudioContext): Promise<void> {
  const isWanted = (): boolean => performance.now() < until;
  isRendering = true;
  try {
    do await new Context(1, isWanted() ? PIECE_SAMPLES : 1, SAMPLE_RATE).startRendering();
    while (isWanted() && document.hidden);
    isRendering = false;
  } catch {
    // The page is going away, and its timers stay slow.
  }
}

/** Call it just before a timer is booked. All of the page's timers run on time for `ms`, which keeps a core busy. */
export function hurryTimers(ms: number): void {
  until = Math.max(until, performance.now() + ms);
  if (Renderer && !isRendering && document.hidden) void renderSilence(Renderer);
}
