import type { Control } from '../../../protocol/calls/act.ts';
import type { SeenDocument } from '../../../protocol/calls/secrets.ts';
import type { TokenKind } from '../../../protocol/model/token-kinds.ts';
import { elementOf } from '../dom/refs.ts';
import { fieldFor } from '../input/fill.ts';
import { controlOf } from '../read/describe.ts';
import { matching } from '../read/find.ts';
import { observe, wordings } from './observe.ts';
import { checkSecretField, type Destination, refuseFaint, refuseOtherPurpose, writeSecret } from './secret-field.ts';

export const secretCalls = {
  observe: (_: null): SeenDocument => observe(),
  wordings,
  optionsOf(ref: string): { origin: string; purpose?: string; options?: string[] } {
    const field = fieldFor(elementOf(ref));
    const options = field instanceof HTMLSelectElement ? [...field.options] : undefined;
    return { origin, purpose: field && controlOf(field).purpose, options: options?.map(({ label }) => label) };
  },
  /** Whether anything matches, visible or not. */
  has: (selector: string): boolean => matching(selector).length > 0,
  /** The field that `ref` is or labels, if it is for this kind of token. */
  secretFieldFor({ ref, kind }: { ref: string; kind: TokenKind }): Control {
    const field = fieldFor(elementOf(ref)) ?? elementOf(ref);
    refuseOtherPurpose(field, kind);
    return controlOf(field);
  },
  refuseFaint: (ref: string): void => refuseFaint(elementOf(ref)),
  checkSecretField: ({ ref, ...destination }: Destination & { ref: string }): void =>
    checkSecretField(elementOf(ref), destination),
  writeSecret: ({ ref, value, ...destination }: Destination & { ref: string; value: string }): void =>
    writeSecret(elementOf(ref), destination, value),
};
