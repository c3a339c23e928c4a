// What is known of CSS properties by their names.

const INHERITED =
  /^(--|color$|color-scheme|font|line-height|letter-spacing|word-|white-space|text-(align|indent|transform|shadow|wrap)|overflow-wrap|hyphens|visibility|pointer-events|cursor|direction|writing-mode|list-style|fill|stroke|caret-color|accent-color|border-(collapse|spacing)|tab-size)/;

export const isInherited = (name: string): boolean => INHERITED.test(name);

const namesIn = (style: CSSStyleDeclaration): string[] => Array.from(style, (_, at) => style.item(at));

/** Chrome keeps `all` as one property. */
export function longhandsIn(style: CSSStyleDeclaration): string[] {
  const every = (): string[] => namesIn(getComputedStyle(document.documentElement)).filter((name) => name[0] !== '-');
  return namesIn(style).flatMap((name) => (name === 'all' ? every() : name));
}

/** Empty for a name that this browser does not know. */
export function longhandsOf(name: string): string[] {
  const { style } = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  style.setProperty(name, 'initial');
  return longhandsIn(style);
}

/** The properties as the rule has written them, shorthands whole. */
export const writtenIn = (style: CSSStyleDeclaration): string[] =>
  [...style.cssText.matchAll(/(?:^|; )([\w-]+):/g)].flatMap(([, name = '']) =>
    style.getPropertyValue(name) ? name : [],
  );

/** `margin-inline-start` and `margin-left` set the same value, so they compete under the second name. */
export function physicalNamer({ writingMode, direction }: CSSStyleDeclaration): (longhand: string) => string {
  const isVertical = !writingMode.startsWith('horizontal');
  const inline = isVertical ? ['top', 'bottom'] : ['left', 'right'];
  if (direction === 'rtl') inline.reverse();
  const block = isVertical ? (writingMode.endsWith('rl') ? ['right', 'left'] : ['left', 'right']) : ['top', 'bottom'];
  const side = (axis: string, end: string): string => (axis === 'inline' ? inline : block)[end === 'end' ? 1 : 0] ?? '';
  return (longhand) =>
    longhand.startsWith('--')
      ? longhand
      : longhand
          .replace(/(?:inset-)?(inline|block)-(start|end)/, (_, axis, end) => side(axis, end))
          .replace(/(inline|block)-size/, (_, axis) => ((axis === 'inline') === isVertical ? 'height' : 'width'))
          .replace(/(?<=^border-)(start|end)-(start|end)/, (_, first, second) => {
            const corner = [side('block', first), side('inline', second)];
            return (isVertical ? corner.reverse() : corner).join('-');
          });
}
