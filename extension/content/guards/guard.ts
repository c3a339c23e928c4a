// Real input goes through the browser to whatever is under the pointer, or has the focus, by the time that it arrives.
// It can also get lost on the way. A guard listens at the window, ahead of the page's elements: it holds back an event
// that would hit something other than the target, and afterwards tells whether the input came.
import type { Failure } from '../../../protocol/rpc/errors.ts';
import type { Effect, Opening } from '../../messages/input-calls.ts';
import { focused } from '../dom/focused.ts';
import { targetChanged } from '../input/aim.ts';
import { commitEdit } from '../input/focus.ts';
import { interceptNewTabs } from '../input/new-tabs.ts';
import { PICKER_WARNING } from '../input/pickers.ts';
import { notActionable } from '../input/reach.ts';
import { afterHandlers, keepBrowserPartsShut } from './browser-parts.ts';

const WENT_ELSEWHERE: Failure = {
  code: 'TARGET_NOT_ACTIONABLE',
  message: 'The target did not get the input, and a frame that came in its way may have. Look before you repeat it.',
};

export function holdBack(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export abstract class Guard {
  protected readonly signal: AbortSignal;
  /** Of the input's first event. */
  protected first: 'awaited' | 'passed' | 'held-back' = 'awaited';
  readonly #life = new AbortController();
  readonly #openings: Opening[];
  readonly #warnings = new Set<string>();
  readonly #countBefore: number;
  readonly #focusedBefore = focused();
  readonly #wasActivated = navigator.userActivation.isActive;

  constructor(
    element: Element,
    private readonly firstType: 'pointerdown' | 'keydown',
    closed: AbortSignal,
  ) {
    this.signal = AbortSignal.any([closed, this.#life.signal]);
    this.#countBefore = this.#count();
    this.#openings = interceptNewTabs(element, this.signal, { real: true });
    keepBrowserPartsShut(this.signal, () => this.#warnings.add(PICKER_WARNING));
    this.listen(['paste'], holdBack);
    // The browser sends `change` only for what was really typed, and a fill may have had to use script events.
    this.listen(['mousedown', 'keydown'], (event) => {
      const endsEdit = event instanceof KeyboardEvent ? event.key === 'Enter' : event.composedPath()[0] !== focused();
      if (endsEdit) afterHandlers(event, this.signal, commitEdit);
    });
  }

  /** What the input did, once it is known to have come. */
  protected abstract effect(): Effect;

  protected listen(types: string[], listener: (event: Event) => void): void {
    for (const type of types)
      addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal: this.signal });
  }

  /** The browser's own count also has the events that an earlier listener of the page has kept from the guard. */
  protected get hasBegun(): boolean {
    return this.first !== 'awaited' || this.#count() > this.#countBefore;
  }

  #count(): number {
    return performance.eventCounts.get(this.firstType) ?? 0;
  }

  stop(): void {
    this.#life.abort();
  }

  end(): Effect {
    this.stop();
    if (this.first === 'held-back') throw targetChanged();
    // Input that goes into a frame moves the focus there, and counts as a gesture here too.
    const isActivated = navigator.userActivation.isActive && !this.#wasActivated;
    if (!this.hasBegun && (isActivated || focused() !== this.#focusedBefore)) return { failure: WENT_ELSEWHERE };
    if (!this.hasBegun)
      throw notActionable('The browser did not pass the input on to the page, so nothing was done. Try again.');
    const effect = this.effect();
    const openings = [...this.#openings, ...(effect.openings ?? [])];
    return { ...effect, openings, warnings: [...this.#warnings] };
  }
}
