// One document's part in a grab; background/capture/grab.ts has the overview. Each adjustment is brought up to date
// before a shot and checked after it. In between, a mutation observer adjusts what the page adds: its callback runs
// before the browser can paint again.

import { isEmpty, type Rect } from '../../../protocol/model/geometry.ts';
import { isOnSite } from '../../../protocol/model/sites.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import {
  type AdjustSpec,
  type AfterShot,
  type BeforeShot,
  keepsSecrets,
  type PaintNeed,
} from '../../messages/adjust-calls.ts';
import { Overrides } from '../dom/overrides.ts';
import { watchFromPicture } from '../dom/picture-watch.ts';
import { viewportRect } from '../dom/scrollers.ts';
import { allIn, type Root } from '../dom/tree.ts';
import { confirmPaint, noteChange, redrawAll } from '../dom/wait-for-paint.ts';
import { watchUnmasking } from '../sensitive/sensitive-fields.ts';
import { HiddenCaret } from './caret.ts';
import { FieldCovers, hasHeldSecret } from './field-covers.ts';
import { FrameGuard } from './frame-guard.ts';
import { FrozenAnimations } from './frozen-animations.ts';
import { HiddenElements } from './hidden-elements.ts';
import { MaskBoxes } from './mask-boxes.ts';
import { findRootsAroundFrames, matchSelectors, shadowRootsIn } from './search.ts';

/** Nothing is known of what a document showed just before its first picture. */
let seenBefore = false;

export class AdjustedDocument {
  readonly #life = new AbortController();
  readonly #overrides = new Overrides(() => this.#noteChange());
  readonly #observer = new MutationObserver((records) => this.#follow(records));
  readonly #roots = new Set<Root>();
  readonly #caret = new HiddenCaret(this.#overrides, this.#life.signal);
  readonly #hidden = new HiddenElements(this.#overrides);
  readonly #masks = new MaskBoxes(() => this.#noteChange());
  readonly #frames = new FrameGuard(this.#overrides);
  readonly #fields: FieldCovers | undefined;
  readonly #frozen: FrozenAnimations | undefined;
  /** Whether there is anything to do but hide the caret. */
  readonly #searches: boolean;
  readonly #keepsSecrets: boolean;
  #window: Rect = viewportRect();
  #changes = 0;
  /** The count of changes that is known to be on the screen. */
  #painted = 0;

  constructor(private readonly spec: AdjustSpec) {
    const { hideSensitive, hide, freeze } = spec;
    this.#keepsSecrets = keepsSecrets(spec);
    this.#searches = this.#keepsSecrets || hide.length > 0 || freeze;
    if (hideSensitive) this.#fields = new FieldCovers(this.#overrides, this.#life.signal, spec.forTrail);
    if (freeze) this.#frozen = new FrozenAnimations(() => this.#noteChange(), this.#life.signal);
    // The screen lags behind the document, and can still show a secret that the page has just taken away.
    if (hideSensitive && (hasHeldSecret() || !seenBefore)) this.#noteChange();
    seenBefore ||= hideSensitive;
  }

  /** Adjusts the whole document as it is now, and gives the selectors that match something. */
  update(findsRoots = true): string[] {
    this.#caret.update();
    if (!this.#searches) return [];
    for (const root of this.#roots) if (!root.isConnected) this.#roots.delete(root);
    if (findsRoots) this.#watch([document, ...shadowRootsIn(document)]);
    const hide = matchSelectors(this.spec.hide, this.#roots, 'hide');
    const mask = matchSelectors(this.spec.mask, this.#roots, 'mask');
    this.#frozen?.freezeIn(this.#roots);
    this.#fields?.update(this.#roots);
    this.#hide(hide.elements);
    this.#masks.update(mask.elements);
    this.#observer.takeRecords();
    return [...hide.matched, ...mask.matched];
  }

  beforeShot(frameIds: number[], window: Rect = viewportRect()): BeforeShot {
    this.#window = window;
    // The search is slow. A shadow root that is new since the last one is found after the shot, which is then retaken.
    const hasNewFrames = this.#keepsSecrets && findRootsAroundFrames(frameIds);
    this.update(hasNewFrames || this.#roots.size === 0);
    this.#fields?.startShot();
    this.#masks.startShot();
    const frames = this.#searches
      ? this.#frames.startShot(this.#roots, window, this.#keepsSecrets)
      : this.#frames.withFocus(window);
    watchFromPicture([...new Set([document, ...this.#roots])]);
    return { paint: this.#paintNeed(), frames };
  }

  coverFrames(refs: string[], suspect: boolean): number {
    return this.#keepsSecrets ? this.#frames.cover(refs, suspect) : 0;
  }

  async confirmPaint(): Promise<boolean> {
    const changes = this.#changes;
    if (this.#fields?.count && !(await redrawAll())) return false;
    if (!(await confirmPaint())) return false;
    this.#painted = changes;
    this.#fields?.notePainted();
    return true;
  }

  afterShot(frameIds: number[]): AfterShot & { matched: string[] } {
    // A paint that was only wanted is not asked for again at each tile.
    if (this.#paintNeed() === 'wanted' && !isEmpty(this.#window)) this.#painted = this.#changes;
    const changes = this.#changes;
    if (this.#keepsSecrets) findRootsAroundFrames(frameIds);
    const matched = this.update();
    const lagged = [this.#changes !== changes, this.#masks.endShot()].includes(true);
    const frames = this.#frames.endShot(this.#roots);
    const exposed = frames === 'exposed' || this.#fields?.exposed;
    const verdict = exposed ? 'exposed' : lagged ? 'outdated' : frames;
    const hidesKeys = this.#fields?.hidesKeys === true;
    return { verdict, covered: this.#fields?.coveredIn(this.#window) ?? [], hidesKeys, matched };
  }

  undo(): void {
    this.#life.abort();
    this.#observer.disconnect();
    this.#masks.remove();
    this.#overrides.undoAll();
    if (this.#changes > 0) noteChange();
  }

  #hide(matches: Set<Element>): void {
    const { blockedHosts = [] } = this.spec;
    const media = blockedHosts.length ? allIn(this.#roots, 'img, video') : [];
    const blocked = media.filter((one) => 'currentSrc' in one && isOnSite(String(one.currentSrc), blockedHosts));
    this.#hidden.update(new Set([...matches, ...blocked]));
  }

  #noteChange(): void {
    this.#changes++;
    noteChange();
  }

  #paintNeed(): PaintNeed {
    if (this.#painted === this.#changes) return 'none';
    // Chrome's compositor goes on showing an animation that was frozen, until a few more frames have been committed.
    if (this.#frozen?.hasFrozen) return 'required';
    return (this.#fields && hasHeldSecret()) || this.#masks.count > 0 ? 'required' : 'wanted';
  }

  #watch(roots: Root[]): void {
    for (const root of roots) {
      if (this.#roots.has(root)) continue;
      this.#roots.add(root);
      watchUnmasking(root);
      this.#observer.observe(root, { subtree: true, childList: true, attributes: true });
    }
  }

  #follow(records: MutationRecord[]): void {
    const added = records.flatMap(({ addedNodes }) => [...addedNodes].filter((node) => node instanceof Element));
    const scopes = added.filter(({ isConnected }) => isConnected);
    const roots = scopes.flatMap(shadowRootsIn);
    this.#watch(roots);
    this.#fields?.follow([...scopes, ...roots], new Set(records.map(({ target }) => target)));
    this.#frames.follow([...scopes, ...roots]);
    try {
      this.#hide(matchSelectors(this.spec.hide, this.#roots, 'hide').elements);
      if (scopes.length) this.#masks.update(matchSelectors(this.spec.mask, this.#roots, 'mask').elements);
    } catch (error) {
      // The check after the shot meets the same refusal, and answers with it.
      if (!hasCode(error, 'SELECTOR_REFUSED')) throw error;
    }
    // Our own changes are no news.
    this.#observer.takeRecords();
  }
}
