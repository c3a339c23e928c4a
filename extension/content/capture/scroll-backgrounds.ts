import { bottom } from '../../../protocol/model/geometry.ts';
import type { Overrides, Styles } from '../dom/overrides.ts';
import { boxOf, viewportRect } from '../dom/scrollers.ts';
import { ancestorsOf } from '../dom/tree.ts';
import type { Survey } from '../settle/survey.ts';
import type { Pin } from './pin-kinds.ts';
import type { Subject } from './subject.ts';

/** The `background-size` that fills a box of this height, for a background that fills its own box now. */
function sizeToFill({ backgroundImage, backgroundSize }: CSSStyleDeclaration, height: number): string | undefined {
  if (backgroundImage === 'none' || !/^(auto|cover|100% 100%)(, |$)/.test(backgroundSize)) return undefined;
  if (!backgroundImage.includes('url(')) return `100% ${height}px`;
  return backgroundSize.startsWith('auto') ? undefined : `auto ${Math.max(height, viewportRect().width)}px`;
}

/** A layer that is no more than a picture can be made taller. A canvas would be redrawn, and text would move. */
function isPicture({ element, pseudo }: Pin): boolean {
  const style = getComputedStyle(element, pseudo);
  if (!(Number.parseFloat(style.height) >= viewportRect().height * 0.9)) return false;
  if (pseudo) return style.backgroundImage !== 'none';
  if (element.matches('canvas, iframe, :has(canvas, iframe)') || element.textContent?.trim()) return false;
  return style.backgroundImage !== 'none' || element.matches('img, video, :has(*)');
}

/**
 * Backgrounds that stay on screen while the content moves would come back in each tile. They are made as tall as the
 * content and moved along with it, so that the picture has one background.
 */
export class ScrollBackgrounds {
  #undo: (() => void)[] = [];

  constructor(
    private readonly survey: Survey,
    private readonly overrides: Overrides,
  ) {}

  /** Call it after each scroll. `backdrops` are the fixed layers behind the content. */
  follow(subject: Subject, backdrops: Pin[]): void {
    for (const undo of this.#undo.splice(0)) undo();
    const [box, window] = [subject.box(), subject.window()];
    const extra = box.height - window.height;
    if (extra < 2) return;
    const set = (element: Element, styles: Styles, pseudo?: string): void =>
      void this.#undo.push(this.overrides.set(element, styles, { pseudo }));
    const scrolled = Math.min(extra, Math.max(0, window.y - box.y));

    const { element, spec } = subject;
    const behind = spec.kind === 'panel' ? [...ancestorsOf(element)] : [];
    for (const outer of behind) {
      const size = sizeToFill(getComputedStyle(outer), Math.max(bottom(boxOf(outer)), bottom(window)) + extra);
      if (size) set(outer, { 'background-size': size, 'background-position-y': `${-scrolled}px` });
    }
    for (const fixed of this.survey.fixedBackgrounds) {
      if (behind.includes(fixed)) continue;
      // The page's own background is laid out in the root's box, which can be one window high under longer content.
      const isPage = fixed === document.documentElement || fixed === document.body;
      const isShort = isPage && spec.kind === 'document' && boxOf(document.documentElement).height < box.height - 2;
      const size = isShort ? sizeToFill(getComputedStyle(fixed), box.height) : undefined;
      set(fixed, {
        'background-attachment': 'scroll',
        ...(size && { 'background-size': size, 'background-position-y': '0px' }),
      });
    }
    if (spec.kind === 'panel' && getComputedStyle(element).backgroundImage !== 'none')
      set(element, { 'background-attachment': 'local' });
    for (const backdrop of backdrops.filter(isPicture)) {
      const height = `${Number.parseFloat(getComputedStyle(backdrop.element, backdrop.pseudo).height) + extra}px`;
      const styles = { height, 'max-height': 'none', translate: `0 ${-scrolled}px`, 'background-attachment': 'scroll' };
      set(backdrop.element, styles, backdrop.pseudo);
    }
  }
}
