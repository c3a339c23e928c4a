// Which element holds which frame. Only Firefox lets an extension ask.

import browser from 'webextension-polyfill';
import { overlaps } from '../../../protocol/model/geometry.ts';
import type { FrameOwnerCalls } from '../../messages/page-calls.ts';
import { lookUp, refOf } from './refs.ts';
import { boxOf, viewportRect } from './scrollers.ts';
import { type FrameElement, isFrame, isVisible, queryAll } from './tree.ts';

function ownerWhere(test: (element: FrameElement) => boolean): string | null {
  const owner = queryAll('iframe, frame, object').filter(isFrame).find(test);
  return owner ? refOf(owner) : null;
}

const ownerOf = (frame: unknown): string | null => ownerWhere(({ contentWindow }) => contentWindow === frame);

const framesOf = (outer: Window): unknown[] => Array.from({ length: outer.length }, (_, index) => outer[index]);

export const isFrameInView = (frame: Element): boolean => isVisible(frame) && overlaps(boxOf(frame), viewportRect());

export function frameOwnerCalls(closed: AbortSignal): FrameOwnerCalls {
  const senders = new Map<string, Promise<string | null>>();
  return {
    frameWithId: (id) => ownerWhere((element) => browser.runtime.getFrameId(element) === id),
    frameIndex: () => framesOf(parent).indexOf(window),
    frameIndexes(owners) {
      const frames = framesOf(window);
      return owners.map(lookUp).map((owner) => (owner && isFrame(owner) ? frames.indexOf(owner.contentWindow) : -1));
    },
    framesInView: () => queryAll('iframe, frame, object').filter(isFrameInView).map(refOf),
    frameAt: (index) => ownerOf(window[index]),
    expectNonce(nonce) {
      const heard = new Promise<string | null>((resolve) => {
        const onMessage = (event: MessageEvent): void => {
          if (event.data !== nonce) return;
          event.stopImmediatePropagation();
          resolve(ownerOf(event.source));
        };
        addEventListener('message', onMessage, { capture: true, signal: closed });
      });
      senders.set(nonce, heard);
    },
    postNonce: (nonce) => parent.postMessage(nonce, '*'),
    senderOfNonce: async (nonce) => (await senders.get(nonce)) ?? null,
  };
}
