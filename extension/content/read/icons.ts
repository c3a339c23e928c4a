// Hints for what has no words: the name of its icon, as its author wrote it in a class, a file's name or an id.

const MAX_PARTS = 4;
const MAX_ICON_SIDE = 48;
/** The ways in which icon sets name an icon: `fa-trash`, `icon_star`, `mdi-pencil`, `DeleteIcon`. */
const ICON_NAME =
  /^(?:fa|bi|mdi|ti|ph|ri|pi|uil|bx|lucide|feather|[\w-]*icons?)[-_]+([a-z][\w-]*)$|^([a-z][\w-]*?)[-_]?icon$/i;
/** These say how an icon is drawn, and not what it shows. */
const STYLE_WORD =
  /^(solid|regular|light|thin|brands|fw|lg|sm|xs|md|only|outlined?|filled|button|btn|svg|root|ui|has|with)$/i;

const HASH = /(\d\D*){4}/;

const fileNameIn = (address: string | null): string | undefined =>
  /^(?!data:).*?([a-z][\w-]*)(?:\.\w+)?(?:\?[^#]*)?$/i.exec((address ?? '').slice(0, 300))?.[1];

export function iconOf(element: Element): string | undefined {
  const inner = Array.from({ length: MAX_PARTS }, (_, at) => element.getElementsByTagName('*').item(at) ?? []);
  const parts = [element, ...inner.flat()];
  const stated = parts.map((part) => part.getAttribute('data-icon') ?? part.getAttribute('icon'));
  const classes = parts.flatMap((part) => [...part.classList, part.getAttribute('data-testid') ?? '']);
  const named = classes.map((word) => ICON_NAME.exec(word)?.slice(1).join(''));
  const files = parts.map((part) =>
    part.matches('img, use')
      ? fileNameIn(part.getAttribute('src') ?? part.getAttribute('href') ?? part.getAttribute('xlink:href'))
      : undefined,
  );
  // A name that a build has made up has digits in it.
  const own = [[...element.classList].slice(-2).join(' '), element.getAttribute('id')].filter((words) =>
    /^[a-z_ -]{3,}$/i.test(words ?? ''),
  );
  return [...stated, ...named, ...files, ...own]
    .find((hint) => hint && !STYLE_WORD.test(hint) && !HASH.test(hint))
    ?.slice(0, 40);
}

/** Whether a style sheet draws a small picture in an empty element. A script may well listen for clicks on it. */
export function isStyledPicture(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.firstChild || !element.matches('span, i, div')) return false;
  if (!style.content.startsWith('url(') && !style.backgroundImage.startsWith('url(')) return false;
  const { width, height } = element.getBoundingClientRect();
  return Math.max(width, height) <= MAX_ICON_SIDE;
}
