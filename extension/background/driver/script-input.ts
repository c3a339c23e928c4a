import type { Dragged } from '../../messages/input-calls.ts';
import { PAGE_ANSWER_MS } from '../../messages/page-calls.ts';
import type { Drag, Input, PointerTarget } from '../tab/input.ts';

async function startDrag({ document: source, aim, point }: PointerTarget): Promise<Drag> {
  const effect = await source.call('pressToDrag', { aim, point });
  let last = source;
  let dragged: Dragged | undefined;
  return {
    effect,
    isNative: () => dragged !== undefined,
    async moveTo({ document, point }) {
      last = document;
      dragged = await document.call('dragTo', { point, dragged });
    },
    async release({ drops }) {
      if (last !== source) await last.call('releaseDrag', { drops });
      await source.call('releaseDrag', { drops: drops && (last === source || !dragged) });
    },
  };
}

/** Events that the content script makes up, with what the browser would do about real ones. */
export const scriptInput: Input = {
  trusted: false,
  leadMs: 0,
  hover: ({ document, aim, point }) => document.call('hover', { aim, point }),
  leave: ({ document }) => document.call('leave', null),
  click: ({ document, aim, point }, how) =>
    document.call('click', { aim, point, ...how }, { ms: PAGE_ANSWER_MS + (how.holdMs ?? 0) }),
  startDrag,
  press: (document, ref, stroke) => document.call('press', { ref, stroke }),
};
