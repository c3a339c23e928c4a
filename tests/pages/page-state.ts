import { expect } from 'vitest';

/** Runs in a page: all that a capture must leave as it was. */
export function pageState() {
  const all = [...document.querySelectorAll('*')];
  return {
    scrolls: all.flatMap((element, i) =>
      element.scrollTop || element.scrollLeft
        ? [`${i}: ${Math.round(element.scrollLeft)},${Math.round(element.scrollTop)}`]
        : [],
    ),
    markup: document.documentElement.outerHTML,
    focus: all.indexOf(document.activeElement),
    width: document.documentElement.clientWidth,
    overrides: document.getAnimations().filter(({ id }) => id === 'tabshot').length,
    sheets: document.adoptedStyleSheets.length,
    // A proxy of a native function prints as native too, but without the name.
    natives: [setTimeout, requestAnimationFrame, fetch, Worker.prototype.postMessage].map(String),
  };
}

/** What differs in that state once no session is left. In Firefox one has a style sheet and a hook in a hidden page. */
export const WITHOUT_SESSION = {
  sheets: 0,
  natives: ['setTimeout', 'requestAnimationFrame', 'fetch', 'postMessage'].map((name) =>
    expect.stringMatching(new RegExp(`^function ${name}\\(\\) \\{\\s+\\[native code\\]`)),
  ),
};
