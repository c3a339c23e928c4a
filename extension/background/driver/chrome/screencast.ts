// The frames that Chrome sends as it draws a tab. The tiny ones tell that the tab has changed. At full size they serve
// as tiles, since a screenshot makes Chrome draw and copy the viewport again, which takes three times as long.
import type { Point } from '../../../../protocol/model/geometry.ts';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import type { BrowserTab } from '../../tab/browser-tab.ts';
import type { ChromeDebugger } from './debugger.ts';
import { type EventOf, SCREENSHOT_MS } from './protocol.ts';

type Frame = EventOf<'Page.screencastFrame'>;

export class Screencast {
  #frames = 0;
  /** Chrome sends no more than three frames that are not acknowledged, so a tab costs nothing while none are wanted. */
  #unacknowledged: number[] = [];
  #listeners = 0;
  /** The debugger's `generation` at the last screenshot, when that came, and whether the tab was in front. */
  #lastShot: { generation: number; answeredAt: number; wasShown: boolean } | undefined;
  /** When the latest frame was due on the screen, which is about one frame after it was drawn. */
  #drawnAt = 0;
  #tile: Frame | undefined;
  #onTile = (): void => {};

  constructor(
    private readonly chrome: ChromeDebugger,
    private readonly until: AbortSignal,
  ) {
    chrome.on('Page.screencastFrame', (frame) => this.#hear(frame), until);
  }

  #hear(frame: Frame): void {
    this.#frames++;
    this.#drawnAt = (frame.metadata.timestamp ?? Infinity) * 1000;
    this.#unacknowledged.push(frame.sessionId);
    const isTile = [...this.chrome.needs.jobs].some(({ tiles }) => tiles);
    if (isTile || this.#listeners > 0 || this.#isUndrawn) this.#acknowledge();
    if (!isTile) return;
    this.#tile = frame;
    this.#onTile();
  }

  #acknowledge(): void {
    const send = this.chrome.sender(this.until);
    for (const sessionId of this.#unacknowledged.splice(0))
      send('Page.screencastFrameAck', { sessionId }).catch(ignoring('the screencast has ended'));
  }

  /** How many frames Chrome draws until `work` is done. */
  async framesDuring(work: Promise<unknown>): Promise<number> {
    const before = this.#frames;
    this.#listeners++;
    this.#acknowledge();
    await work.finally(() => this.#listeners--);
    return this.#frames - before;
  }

  async aroundShot<T>({ active: wasShown }: BrowserTab, screenshot: () => Promise<T>): Promise<T> {
    const { generation } = this.chrome;
    this.#lastShot = undefined;
    const image = screenshot();
    await this.framesDuring(image);
    this.#lastShot = { generation, answeredAt: Date.now(), wasShown };
    return image;
  }

  /** A screenshot causes a frame itself. One that is due after its answer may have been drawn after its pixels were copied. */
  get #isUndrawn(): boolean | undefined {
    const { generation, state } = this.chrome;
    if (!state?.screencast || this.#lastShot?.generation !== generation) return undefined;
    return this.#drawnAt <= this.#lastShot.answeredAt;
  }

  /** Of a tab in front that is larger than its place in the window, Chrome does not draw what changes outside that place. */
  isAsLastShot({ active, width = 0, height = 0 }: BrowserTab): boolean | undefined {
    const size = this.chrome.state?.metrics;
    const isCutOff = size && (active || this.#lastShot?.wasShown) && (size.width > width || size.height > height);
    return this.#isUndrawn && (isCutOff ? undefined : true);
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
