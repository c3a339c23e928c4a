import * as z from 'zod';
import { pointSchema } from '../../protocol/calls/act.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { lookArgument, tabArgument, tabTool } from './tool.ts';

const MAX_POINTS = 200;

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
  description:
    'Drag `from` a target `to` the middle of another or `by` some pixels, or along a `path` of viewport points.',
  input: z
    .strictObject({
      tab: tabArgument,
      from: targetSchema.optional(),
      to: targetSchema.optional(),
      by: pointSchema.optional(),
      path: z.array(pointSchema).min(2).max(MAX_POINTS).optional(),
      look: lookArgument,
    })
    .refine(
      ({ from, to, by, path }) => !from !== !path && [to, by, path].filter(Boolean).length === 1,
      'give from with to or by, or else path',
    ),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  isOneAction: true,
  run: ({ from, to, by = { x: 0, y: 0 }, path = [], look }, context) =>
    context.act({ kind: 'drag', route: from ? (to ? { from, to } : { from, by }) : { path } }, { look }),
});
