import { RUNS_UNDER_DIALOG } from './browser-quirks.ts';

const MARK = `tabshot:${Math.random()}`;

/** Resolves unless the page shows a dialog, under which posted messages are held back. */
export async function outsideDialog(): Promise<void> {
  if (!RUNS_UNDER_DIALOG) return;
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
