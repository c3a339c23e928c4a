/** Calls back once a page that is just arriving has an element. Chrome injects no script before that, and Firefox does. */
export function onceRootElement(then: () => void): void {
  if (document.documentElement || document.readyState !== 'loading') return void then();
  const observer = new MutationObserver(() => {
    if (!document.documentElement) return;
    observer.disconnect();
    then();
  });
  observer.observe(document, { childList: true });
}
