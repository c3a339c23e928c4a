import type { Control } from '../../../protocol/calls/act.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import type { PointerIntent } from '../../messages/guard-calls.ts';
import type { Effect } from '../../messages/input-calls.ts';
import { leadsTo } from '../dom/hit-test.ts';
import { type AimedElement, targetChanged } from '../input/aim.ts';
import { finishClick, landing } from '../input/pointer.ts';
import { controlOf } from '../read/describe.ts';
import { Guard, holdBack } from './guard.ts';

const PRESS = ['pointerdown', 'mousedown'];
const REST_OF_CLICK = ['contextmenu', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick'];
/** The browser rounds a point to the pixels of the screen, which at a small zoom are several of the page's. */
const NEAR = 4;

/**
 * Lets real events through while they hit the target. If the page moves, covers or rebuilds the target after the press,
 * the rest is held back, and a script sends it to the target instead.
 */
export class PointerGuard extends Guard {
  #point: Point;
  #control: Control;
  #cameToPoint = false;
  #cameOntoTarget = false;
  #heardMove = false;
  /** The events that the page has had, as in "mouseup 2" for that of the second press. */
  readonly #passed = new Set<string>();
  #presses = 0;
  #pressed: Element | undefined;
  #isCaptured = false;
  #hasStrayed = false;

  constructor(
    private readonly aimed: AimedElement,
    wanted: Point,
    private readonly intent: PointerIntent,
    closed: AbortSignal,
  ) {
    super(aimed.element, 'pointerdown', closed);
    this.#point = landing(aimed.element, wanted).point;
    this.#control = controlOf(aimed.element);
    this.listen(['pointerover', 'pointermove', 'mousemove'], (event) => this.#noteMove(event));
    this.listen(['gotpointercapture'], () => (this.#isCaptured = true));
    if (intent.kind === 'hover') return;
    this.listen(intent.kind === 'click' ? [...PRESS, ...REST_OF_CLICK] : PRESS, (event) => this.#check(event));
  }

  get point(): Point {
    return this.#point;
  }

  #noteMove(event: Event): void {
    this.#heardMove = true;
    const { x, y } = this.#point;
    if (!(event instanceof MouseEvent) || Math.hypot(event.clientX - x, event.clientY - y) > NEAR) return;
    this.#cameToPoint = true;
    this.#cameOntoTarget ||= event.composedPath().includes(this.aimed.element);
  }

  nextMove(): Point | null {
    const { aimed } = this;
    // A page can keep the moves from the guard, but not from its styles.
    const came = this.#heardMove ? this.#cameToPoint : document.documentElement.matches(':root:hover');
    // What a hover brings up may well cover the target, or take its place.
    if (this.intent.kind === 'hover' && this.#cameOntoTarget) this.first = 'passed';
    if (this.first === 'passed') return null;
    if (!aimed.follow({ pressed: false, point: this.#point })) throw targetChanged();
    const { point } = landing(aimed.element, this.#point);
    this.#control = controlOf(aimed.element);
    if (came && point === this.#point) {
      if (this.intent.kind === 'hover') this.first = 'passed';
      return null;
    }
    this.#point = point;
    this.#cameToPoint = false;
    return point;
  }

  #hitsTarget(event: Event, hit: Element): boolean {
    const { aimed } = this;
    // A listener ahead of this one has removed the target, and the event is on its way there all the same.
    if (!aimed.element.isConnected && event.composedPath().includes(aimed.element)) return true;
    if (!aimed.follow({ pressed: !/pointerdown|dblclick/.test(event.type), point: this.#point })) return false;
    return this.#isCaptured || leadsTo(hit, aimed.element);
  }

  #check(event: Event): void {
    // The press was lost, so its release is no input.
    if (event.type !== 'pointerdown' && !this.hasBegun) return void holdBack(event);
    const [hit] = event.composedPath();
    if (event.type === 'pointerdown') [this.#presses, this.#isCaptured] = [this.#presses + 1, false];
    const step = `${event.type} ${this.#presses}`;
    // A second click is the one that a label passes on to its field.
    if (this.#passed.has(step) || !(hit instanceof Element)) return;
    this.#hasStrayed ||= !this.#hitsTarget(event, hit);
    if (this.first === 'awaited')
      this.first = this.#hasStrayed && event.type === 'pointerdown' ? 'held-back' : 'passed';
    if (this.#hasStrayed) return void holdBack(event);
    this.#passed.add(step);
    if (event.type === 'pointerdown') this.#pressed = hit;
  }

  protected effect(): Effect {
    const { intent } = this;
    const effect = { control: this.#control, point: this.#point };
    // The browser sends no click when the element that was pressed has left the page.
    const isWhole = !this.#hasStrayed && this.#pressed?.isConnected !== false;
    if (intent.kind !== 'click' || isWhole) return effect;
    return { ...effect, ...finishClick(this.aimed, { ...intent, point: this.#point }, this.#passed) };
  }
}
