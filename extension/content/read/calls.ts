import type { ReadCalls } from '../../messages/read-calls.ts';
import { elementOf } from '../dom/refs.ts';
import { noteMaskedFields } from '../sensitive/sensitive-fields.ts';
import { mention } from './describe.ts';
import { find } from './find.ts';
import { outline } from './outline.ts';

export const readCalls: ReadCalls = {
  find,
  outline({ ref, maxChars }) {
    noteMaskedFields();
    return outline(ref ? elementOf(ref) : (document.body ?? document.documentElement), maxChars);
  },
  mention: (ref) => mention(elementOf(ref)),
};
