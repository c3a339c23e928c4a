// What page_inspect says of an element.
import * as z from 'zod';

const styleGroup = z.object({
  /** The rule's selector, or in brackets what else has set the values. */
  selector: z.string(),
  /** The rule's file, with its line where that is known. */
  source: z.string().optional(),
  /** The `@media` and `@container` conditions around the rule, and its layers when properties were asked for. */
  when: z.string().optional(),
  /** The element that the rule matches, when that is another: one that it inherits from, or its parent. */
  on: z.string().optional(),
  /** The rule would set these, and another wins. */
  overridden: z.boolean().optional(),
  /** Each with its computed value, and then how the rule wrote that, if it says more. */
  properties: z.record(z.string(), z.string()),
});
export type StyleGroup = z.infer<typeof styleGroup>;

export const inspectionSchema = z.object({
  ref: z.string(),
  tag: z.string(),
  id: z.string().optional(),
  classes: z.array(z.string()),
  /** The start of its words. */
  text: z.string().optional(),
  /** In CSS pixels of its document's viewport. */
  box: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
  margin: z.string(),
  border: z.string(),
  padding: z.string(),
  /** Why it is invisible, cut off or covered. */
  problems: z.array(z.string()),
  styles: z.array(styleGroup),
  component: z.object({ name: z.string().optional(), source: z.string().optional() }).optional(),
});
export type Inspection = z.infer<typeof inspectionSchema>;
