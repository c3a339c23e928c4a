import { Overrides } from '../dom/overrides.ts';

/** Firefox never moves a hidden page that scrolls smoothly, as to a link's anchor. So while it is hidden, it jumps. */
export function scrollInstantlyWhileHidden(signal: AbortSignal): void {
  const overrides = new Overrides();
  const follow = (): void => {
    overrides.undoAll();
    if (document.hidden) overrides.addRule(document, '* { scroll-behavior: auto !important }');
  };
  follow();
  document.addEventListener('visibilitychange', follow, { signal });
  signal.addEventListener('abort', () => overrides.undoAll());
}
