import type { Dragged } from '../../messages/input-calls.ts';
import type { Drag, Input, PointerTarget } from './input.ts';

async function startDrag({ link: source, aim, point }: PointerTarget): Promise<Drag> {
  const effect = await source.call('pressToDrag', { aim, point });
  let last = source;
  let dragged: Dragged | undefined;
  return {
    effect,
    isNative: () => dragged !== undefined,
    async moveTo({ link, point }) {
      last = link;
      dragged = await link.call('dragTo', { point, dragged });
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
  hover: ({ link, aim, point }) => link.call('hover', { aim, point }),
  leave: ({ link }) => link.call('leave', null),
  click: ({ link, aim, point }, how) => link.call('click', { aim, point, ...how }),
  startDrag,
  press: (link, ref, stroke) => link.call('press', { ref, stroke }),
};
