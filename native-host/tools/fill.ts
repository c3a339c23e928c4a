import * as z from 'zod';
import { targetSchema } from '../../protocol/model/target.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { lookArgument, tabArgument, tabTool } from './tool.ts';

const MAX_FIELDS = 50;
const textArgument = z.string().max(100_000);

const input = z
  .strictObject({
    tab: tabArgument,
    target: targetSchema.optional(),
    text: textArgument.optional(),
    fields: z
      .array(z.strictObject({ target: targetSchema, text: textArgument }))
      .min(1)
      .max(MAX_FIELDS)
      .optional(),
    look: lookArgument,
  })
  .refine(
    ({ target, text, fields }) => (fields ? !target && text === undefined : target && text !== undefined),
    'give either target and text, or fields',
  );

export function fieldsOf({ target, text = '', fields = [] }: z.output<typeof input>) {
  const [first, ...more] = target ? [{ target, text }] : fields;
  if (!first) throw new TabshotError('INVALID_INPUT', 'There is no field to fill.');
  return { ...first, more };
}

export const pageFill = tabTool({
  name: 'page_fill',
  description:
    'Replace the text of a field or editor, pick a select\'s option by label or value (several: one to a line), or set a checkbox with "true" or "false". Checks the result. For a whole form give fields. Does not submit.',
  input,
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  isOneAction: true,
  run: (given, context) => context.act({ kind: 'fill', ...fieldsOf(given) }, { look: given.look }),
});
