// A drag that a script makes up: moves with the button down, which turn into the browser's drag-and-drop events when
// they start on something draggable. The calls after `releaseDrag` serve a real drag too.
import type { Point } from '../../../protocol/model/geometry.ts';
import { POINTER_CAPTURED } from '../../messages/gesture-hook-events.ts';
import type { DragCalls, Dragged, DropProgress } from '../../messages/input-calls.ts';
import { pageViewOf } from '../dom/browser-quirks.ts';
import { QUEUES } from '../dom/callback-queues.ts';
import { isInput } from '../dom/fields.ts';
import { elementAt } from '../dom/hit-test.ts';
import { nextTask } from '../dom/next-frame.ts';
import { elementOf } from '../dom/refs.ts';
import { ancestorsOf } from '../dom/tree.ts';
import { controlOf } from '../read/describe.ts';
import { AimedElement } from './aim.ts';
import { approach, eventPlace, focusOnPress, moveOnto, send } from './pointer.ts';
import { middleOf, spotToDrop } from './reach.ts';

const HELD = { buttons: 1, pressure: 0.5 };
/** Longer than the intervals at which drag libraries look at where the pointer is. */
const REACTION_MS = 60;
const SLIDER = "Made-up events cannot move the browser's own slider. Set it with page_fill.";

const isDraggable = (box: Element): boolean => box instanceof HTMLElement && box.draggable;

function sendDrag(element: Element, type: string, point: Point, dataTransfer: DataTransfer): boolean {
  const cancelable = type !== 'dragleave' && type !== 'dragend';
  const init = { bubbles: true, composed: true, cancelable, dataTransfer, ...eventPlace(point) };
  return element.dispatchEvent(new DragEvent(type, init));
}

function transferOf(items: Dragged): DataTransfer {
  const transfer = new DataTransfer();
  for (const [type, data] of items) pageViewOf(transfer).setData(type, data);
  return transfer;
}

function ownItemsOf(source: Element): Dragged {
  const url = source instanceof HTMLAnchorElement ? source.href : source instanceof HTMLImageElement && source.src;
  return url ? ['text/uri-list', 'text/plain'].map((type) => [type, url]) : [];
}

/** How many of the page's animation frames are known to have run. */
let framesRun = 0;

/** A frame is waited for only if the page has asked for one, as a hidden Firefox tab gets one a second. */
async function letPageReact(): Promise<void> {
  const asked = QUEUES.frame.count();
  await Promise.all([QUEUES.timer.wait(REACTION_MS), asked > framesRun && QUEUES.frame.wait()]);
  framesRun = asked;
  await nextTask();
}

export function dragCalls(closed: AbortSignal): DragCalls {
  let point: Point = { x: 0, y: 0 };
  /** While the button is down in this document. `mayDrag` goes with the first move. */
  let pressed: { hit: Element; at: Point; mayDrag: boolean } | undefined;
  /** Of a native drag. `source` is absent when it began in another document. */
  let native: { transfer: DataTransfer; source?: Element; over?: Element; accepts?: boolean } | undefined;
  let progress: DropProgress = 'none';

  let capturing: Element | undefined;

  const under = (): Element => elementAt(point) ?? document.documentElement;
  const pointerTarget = (): Element => (capturing?.isConnected ? capturing : under());

  function noteCapture(event: Event): void {
    const [holder] = event.composedPath();
    capturing = holder instanceof Element ? holder : undefined;
  }

  function startNative(hit: Element): void {
    const source = [hit, ...ancestorsOf(hit)].find(isDraggable);
    const transfer = source && transferOf(ownItemsOf(source));
    if (!transfer || !sendDrag(source, 'dragstart', point, transfer)) return;
    native = { transfer, source };
    send(hit, 'pointercancel', point);
  }

  function moveNative(drag: NonNullable<typeof native>): void {
    const { transfer, source, over: before } = drag;
    if (source) sendDrag(source, 'drag', point, transfer);
    drag.over = under();
    if (drag.over !== before) {
      sendDrag(drag.over, 'dragenter', point, transfer);
      if (before) sendDrag(before, 'dragleave', point, transfer);
    }
    transfer.dropEffect = /move|all|uninit/i.test(transfer.effectAllowed) ? 'move' : 'copy';
    drag.accepts = !sendDrag(drag.over, 'dragover', point, transfer);
  }

  function release(drops: boolean): void {
    if (native) {
      const { transfer, source, over, accepts } = native;
      if (over) sendDrag(over, drops && accepts ? 'drop' : 'dragleave', point, transfer);
      if (!accepts) transfer.dropEffect = 'none';
      if (source) sendDrag(source, 'dragend', point, transfer);
    } else {
      if (pressed && !drops) {
        point = pressed.at;
        moveOnto(pointerTarget(), point, HELD);
      }
      for (const type of ['pointerup', 'mouseup']) send(pointerTarget(), type, point);
    }
    [native, pressed] = [undefined, undefined];
  }
  closed.addEventListener('abort', () => pressed && release(false));

  return {
    pressToDrag({ aim, point: wanted }) {
      const aimed = new AimedElement(aim);
      const { hit, point: at } = approach(aimed, wanted);
      point = at;
      const control = controlOf(aimed.element);
      addEventListener(POINTER_CAPTURED, noteCapture, { capture: true, signal: closed });
      const proceeds = !send(hit, 'pointerdown', point, HELD) || send(hit, 'mousedown', point, { ...HELD, detail: 1 });
      if (proceeds) focusOnPress(hit, 1);
      pressed = { hit, at, mayDrag: proceeds };
      return { control, point, warnings: isInput(hit, 'range') ? [SLIDER] : [] };
    },
    dragTo({ point: to, dragged }) {
      if (pressed?.mayDrag) startNative(pressed.hit);
      if (pressed) pressed.mayDrag = false;
      else if (dragged) native ??= { transfer: transferOf(dragged) };
      point = to;
      if (!native) return void moveOnto(pointerTarget(), point, HELD);
      moveNative(native);
      const { transfer } = native;
      return transfer.types.map((type): [string, string] => [type, transfer.getData(type)]);
    },
    releaseDrag: ({ drops }) => release(drops),

    middleOf: (ref) => middleOf(elementOf(ref)),
    spotToDrop: ({ ref, pointer }) => spotToDrop(elementOf(ref), pointer),
    letPageReact,
    watchDrop() {
      const options = { capture: true, signal: closed };
      addEventListener('dragenter', () => (progress = 'entered'), options);
      addEventListener('drop', () => (progress = 'dropped'), options);
    },
    dropProgress: () => progress,
  };
}
