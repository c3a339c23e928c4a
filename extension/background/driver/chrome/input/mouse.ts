// The mouse as commands of the DevTools protocol. Points are in the CSS pixels of the tab's screen, and Chrome itself
// allows for the zoom, the display's scale and an emulation.

import type { Point } from '../../../../../protocol/model/geometry.ts';
import { ignoring } from '../../../../../protocol/rpc/debug-log.ts';
import { sleep } from '../../../../../protocol/rpc/waiting.ts';
import type { Click } from '../../../../messages/input-calls.ts';
import { PAGE_ANSWER_MS } from '../../../../messages/page-calls.ts';
import type { Drag, Place } from '../../../tab/input.ts';
import type { ParamsOf } from '../protocol.ts';
import { drawNow } from '../protocol.ts';
import type { Commands } from './commands.ts';
import { modifierBits } from './keyboard.ts';

const BUTTON_BITS = { left: 1, right: 2 };
const HELD = { button: 'left', buttons: BUTTON_BITS.left, force: 0.5 } as const;

type MouseCommand = ParamsOf<'Input.dispatchMouseEvent'>;
type DragCommand = ParamsOf<'Input.dispatchDragEvent'>;

/** What is sent there goes to the top document. */
export const OFF_SCREEN = { x: -1, y: -1 };

/** How often `locateFrames` is tried for a pointer that does not reach its document. */
export const MAX_REDRAWS = 3;

export const moveMouse = ({ send }: Commands, point: Point): Promise<unknown> =>
  send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });

/**
 * Chrome sends the pointer to the document that it last drew at the point. For a hidden tab that can be from before a
 * cross-site frame came. Such a tab can then sit on screenshots for about 3 s.
 */
export async function locateFrames({ send }: Commands): Promise<void> {
  const deadline = performance.now() + PAGE_ANSWER_MS;
  while (!(await drawNow(send)) && performance.now() < deadline);
}

/** Chrome keeps the order, so no event waits for the one before. The button so comes up even if the page stalls. */
export async function clickMouse(
  { send }: Commands,
  point: Point,
  { button, count, modifiers = [], holdMs }: Omit<Click, 'point'>,
  signal: AbortSignal,
): Promise<void> {
  const sent: Promise<unknown>[] = [];
  for (let clickCount = 1; clickCount <= count; clickCount++) {
    const press = { ...point, button, clickCount, modifiers: modifierBits(modifiers) };
    const pressed = send('Input.dispatchMouseEvent', {
      type: 'mousePressed',
      ...press,
      buttons: BUTTON_BITS[button],
      force: 0.5,
    });
    if (holdMs) await pressed.then(() => sleep(holdMs, signal)).catch(ignoring('the button comes up at once'));
    sent.push(pressed, send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...press }));
  }
  await Promise.all(sent);
}

export function releaseWhereItBegan(send: Commands['send'], pressedAt: Point): Promise<unknown> {
  return Promise.all([
    send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...pressedAt, ...HELD }),
    send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...pressedAt, button: 'left', clickCount: 1 }),
  ]);
}

/** Chrome ends the drag only in the process that is under the point. */
export const cancelNativeDrag = (send: Commands['send'], at: Point): Promise<unknown> =>
  send('Input.dispatchDragEvent', { type: 'dragCancel', ...at, data: { items: [], dragOperationsMask: 0 } });

/** The left button, held down. A native drag would follow the user's own mouse, so Chrome hands it over instead. */
export class HeldButton implements Omit<Drag, 'effect'> {
  readonly #life = new AbortController();
  #data: DragCommand['data'] | undefined;
  #hasLeftDocument = false;
  readonly #pressedAt: Point;

  constructor(
    private readonly commands: Commands,
    private readonly start: Place,
    private point: Point,
  ) {
    this.#pressedAt = point;
  }

  async press(): Promise<void> {
    const { send, on, notePress } = this.commands;
    notePress?.(this.#pressedAt);
    on('Input.dragIntercepted', ({ data }) => (this.#data = data), this.#life.signal);
    await Promise.all([
      send('Input.setInterceptDrags', { enabled: true }),
      this.#sendMouse('mousePressed', { ...HELD, clickCount: 1 }),
    ]);
  }

  readonly isNative = (): boolean => this.#data !== undefined;

  readonly moveTo: Drag['moveTo'] = async ({ document, point, onScreen }) => {
    this.point = await onScreen(point);
    this.#hasLeftDocument = document !== this.start.document;
    if (!this.#data) return void (await this.#sendMouse('mouseMoved', HELD));
    // A frame of another site ignores `dragOver` until it has had `dragEnter`. The page hears no difference.
    await this.#sendDrag('dragEnter');
    for (let redraws = 0; this.#hasLeftDocument && redraws < MAX_REDRAWS; redraws++) {
      if ((await document.call('dropProgress', null)) !== 'none') return;
      await locateFrames(this.commands);
      await this.#sendDrag('dragEnter');
    }
  };

  readonly release: Drag['release'] = async ({ drops }) => {
    const { send, notePress } = this.commands;
    try {
      // A page that has come in place of the dragged one must get none of it.
      if (this.start.document.closed.aborted) return;
      if (this.#data) return await this.#endDrag(drops);
      await (drops
        ? this.#sendMouse('mouseReleased', { button: 'left', clickCount: 1 })
        : releaseWhereItBegan(send, this.#pressedAt));
      // A page that was stuck begins its drag only as it catches up.
      if (this.#data) await cancelNativeDrag(send, this.#pressedAt);
    } finally {
      this.#life.abort();
      notePress?.(undefined);
      send('Input.setInterceptDrags', { enabled: false }).catch(ignoring('it ends with the debugger'));
    }
  };

  async #endDrag(drops: boolean): Promise<void> {
    await this.#sendDrag(drops ? 'drop' : 'dragCancel');
    if (!this.#hasLeftDocument) return;
    await cancelNativeDrag(this.commands.send, await this.start.onScreen(this.start.point).catch(() => OFF_SCREEN));
  }

  #sendMouse(type: MouseCommand['type'], state: Partial<MouseCommand>): Promise<unknown> {
    return this.commands.send('Input.dispatchMouseEvent', { type, ...this.point, ...state });
  }

  async #sendDrag(type: DragCommand['type']): Promise<void> {
    if (this.#data) await this.commands.send('Input.dispatchDragEvent', { type, ...this.point, data: this.#data });
  }
}
