import * as z from 'zod';
import { pointSchema } from '../../protocol/calls/act.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { lookArgument, tabArgument, tabTool } from './tool.ts';

export const pageHover = tabTool({
  name: 'page_hover',
  description: 'Move the pointer onto a target or point, to show a tooltip or menu. It stays there for later calls.',
  input: z
    .strictObject({
      tab: tabArgument,
      target: targetSchema.optional(),
      point: pointSchema.optional(),
      look: lookArgument,
    })
    .refine(({ target, point }) => !target !== !point, 'give either target or point'),
  readOnly: false,
  destroysNothing: true,
  reach: 'page',
  recordsItself: true,
  isOneAction: true,
  run: ({ target, point = { x: 0, y: 0 }, look }, context) =>
    context.act({ kind: 'hover', at: target ? { target } : { point } }, { look }),
});

export const pageDrag = tabTool({
  name: 'page_drag',
  description: 'Drag one target and drop it on the middle of another.',
  input: z.strictObject({ tab: tabArgument, from: targetSchema, to: targetSchema, look: lookArgument }),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  isOneAction: true,
  run: ({ from, to, look }, context) => context.act({ kind: 'drag', from, to }, { look }),
});
