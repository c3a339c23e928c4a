// Which element holds which frame. Browsers give extensions no way to ask.
import { refOf } from './refs.ts';
import { isFrame, walk } from './tree.ts';

function ownerOf(frame: unknown): string | null {
  let owner: string | null = null;
  walk(document.documentElement, (element) => {
    if (isFrame(element) && element.contentWindow === frame) owner = refOf(element);
    return owner === null;
  });
  return owner;
}

export function frameOwnerCalls(closed: AbortSignal) {
  const knocks = new Map<string, Promise<string | null>>();
  return {
    frameIndex: (_: null): number => Array.from({ length: parent.length }, (_, i) => parent[i]).indexOf(window),
    frameAt: (index: number): string | null => ownerOf(window[index]),
    listenForKnock(knock: string): void {
      const heard = new Promise<string | null>((resolve) => {
        const onMessage = (event: MessageEvent): void => {
          if (event.data !== knock) return;
          event.stopImmediatePropagation();
          resolve(ownerOf(event.source));
        };
        addEventListener('message', onMessage, { capture: true, signal: closed });
      });
      knocks.set(knock, heard);
    },
    knock: (knock: string): void => parent.postMessage(knock, '*'),
    whoKnocked: async (knock: string): Promise<string | null> => (await knocks.get(knock)) ?? null,
  };
}
