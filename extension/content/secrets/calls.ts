import type { SecretCalls } from '../../messages/secret-calls.ts';
import { elementOf, lookUp } from '../dom/refs.ts';
import { fieldFor } from '../input/fill.ts';
import { controlOf } from '../read/describe.ts';
import { find, matching } from '../read/find.ts';
import { wouldForward } from './forwarding.ts';
import { idsAndClasses, observe, wordings } from './observe.ts';
import { checkSecretField, refuseFaint, refuseOtherPurpose, writeSecret } from './secret-field.ts';

export const secretCalls: SecretCalls = {
  observe: () => observe(),
  wordings: ({ among, closedOrigins }) => (closedOrigins.includes(origin) ? [] : wordings(among)),
  matchingRefs: ({ among, closedOrigins }) => (closedOrigins.includes(origin) ? [] : find(among).refs),
  idsAndClasses,
  optionsOf(ref) {
    const field = fieldFor(elementOf(ref));
    const options = field instanceof HTMLSelectElement ? [...field.options] : undefined;
    return { purpose: field && controlOf(field).purpose, options: options?.map(({ label }) => label) };
  },
  has: (selector) => matching(selector).length > 0,
  secretFieldFor({ ref, kind }) {
    const field = fieldFor(elementOf(ref)) ?? elementOf(ref);
    refuseOtherPurpose(field, kind);
    return controlOf(field);
  },
  refuseFaint: (ref) => refuseFaint(elementOf(ref)),
  checkSecretField: ({ ref, ...destination }) => checkSecretField(elementOf(ref), destination),
  writeSecret: ({ ref, value, ...destination }) => writeSecret(elementOf(ref), destination, value),
  wouldForward({ typing }) {
    if (!typing) return wouldForward();
    // Every document is asked, and only one has the field.
    const element = lookUp(typing.ref);
    return element !== undefined && wouldForward({ into: fieldFor(element) ?? element, text: typing.text });
  },
};
