// The frames that Chrome sends as it draws a tab. The tiny ones tell that the tab has changed. At full size they serve
// as tiles, since a screenshot makes Chrome draw and copy the viewport again, which takes three times as long.
import type { Point } from '../../../../protocol/model/geometry.ts';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import type { ChromeDebugger } from './debugger.ts';
import type { DebuggerState } from './debugger-state.ts';
import { type EventOf, SCREENSHOT_MS } from './protocol.ts';

type Frame = EventOf<'Page.screencastFrame'>;

export class Screencast {
  /** Chrome sends no more than three frames that are not acknowledged, so a tab that nobody looks at costs nothing. */
  #unacknowledged: Frame[] = [];
  #lastShot: { state: DebuggerState | undefined; answeredAt: number } | undefined;
  #tile: Frame | undefined;
  #onTile = (): void => {};

  constructor(
    private readonly chrome: ChromeDebugger,
    private readonly until: AbortSignal,
  ) {
    chrome.on('Page.screencastFrame', (frame) => this.#hear(frame), until);
  }

  #hear(frame: Frame): void {
    this.#unacknowledged.push(frame);
    if (![...this.chrome.needs.jobs].some(({ tiles }) => tiles)) return;
    this.#acknowledge();
    this.#tile = frame;
    this.#onTile();
  }

  #acknowledge(): void {
    const send = this.chrome.sender(this.until);
    this.#lastShot = undefined;
    for (const { sessionId } of this.#unacknowledged.splice(0))
      send('Page.screencastFrameAck', { sessionId }).catch(ignoring('the screencast has ended'));
  }

  async aroundShot<T>(screenshot: () => Promise<T>): Promise<T> {
    const { state } = this.chrome;
    this.#acknowledge();
    const image = await screenshot();
    this.#lastShot = { state, answeredAt: Date.now() };
    return image;
  }

  /** A screenshot causes one frame itself. Under emulated metrics the screencast may not show all of the page. */
  get isAsLastShot(): boolean {
    const { state, answeredAt = 0 } = this.#lastShot ?? {};
    if (!state?.screencast || state.metrics || state !== this.chrome.state) return false;
    const [own, another] = this.#unacknowledged;
    return own !== undefined && !another && (own.metadata.timestamp ?? Infinity) * 1000 <= answeredAt;
  }

  forgetTile(): void {
    this.#tile = undefined;
  }

  /** A frame drawn at this scroll position, in device-independent pixels, since `forgetTile`. */
  tileAt({ x, y }: Point): Promise<string | undefined> {
    const found = new Promise<string>((resolve) => {
      this.#onTile = () => {
        const { data, metadata } = this.#tile ?? {};
        if (data && metadata && Math.hypot(metadata.scrollOffsetX - x, metadata.scrollOffsetY - y) < 1) resolve(data);
      };
      this.#onTile();
    });
    return within(SCREENSHOT_MS, found);
  }
}
