import { useLayoutEffect, useState } from 'preact/hooks';

/** Longer than a double click, and than the time that a person takes to notice a change and stop. */
const QUIET_MS = 800;

/**
 * Whether input may still be meant for something else. That is so from when the component appears or comes into sight,
 * and from any typed character, until the user has pressed nothing for a moment.
 */
export function useStrayInputGuard(): boolean {
  const [isGuarded, setGuarded] = useState(true);
  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function guard(): void {
      setGuarded(true);
      clearTimeout(timer);
      timer = setTimeout(() => {
        timer = undefined;
        setGuarded(document.hidden);
      }, QUIET_MS);
    }
    function onKey(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (timer === undefined && !/^\S$/u.test(event.key)) return;
      event.preventDefault();
      guard();
    }
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener('keydown', onKey, { signal });
    addEventListener('pointerdown', () => timer !== undefined && guard(), { signal });
    document.addEventListener('visibilitychange', guard, { signal });
    guard();
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, []);
  return isGuarded;
}
