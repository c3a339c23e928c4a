// Which element holds which frame. Only Firefox lets an extension ask.
import browser from 'webextension-polyfill';
import { refOf } from './refs.ts';
import { type FrameElement, isFrame, walk } from './tree.ts';

function ownerWhere(test: (element: FrameElement) => boolean): string | null {
  let owner: string | null = null;
  walk(document.documentElement, (element) => {
    if (isFrame(element) && test(element)) owner = refOf(element);
    return owner === null;
  });
  return owner;
}

const ownerOf = (frame: unknown): string | null => ownerWhere(({ contentWindow }) => contentWindow === frame);

export function frameOwnerCalls(closed: AbortSignal) {
  const knocks = new Map<string, Promise<string | null>>();
  return {
    frameWithId: (id: number): string | null => ownerWhere((element) => browser.runtime.getFrameId(element) === id),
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
