const MARK = `tabshot:${Math.random()}`;

/**
 * Resolves unless the page shows a dialog. Chrome stops all script under one. Firefox lets an extension's run on,
 * inside the page's own `alert()` call, and only holds back such things as posted messages.
 */
export async function outsideDialog(): Promise<void> {
  if (!import.meta.env.FIREFOX) return;
  await new Promise<void>((resolve) => {
    const hear = (event: MessageEvent): void => {
      if (event.data !== MARK) return;
      event.stopImmediatePropagation();
      removeEventListener('message', hear, true);
      resolve();
    };
    addEventListener('message', hear, true);
    window.postMessage(MARK, '*');
  });
}
