import type { SecretCalls, SecretResult } from '../../messages/secret-calls.ts';
import { elementOf, lookUp, refOf } from '../dom/refs.ts';
import { RunningFill } from '../forms/steps.ts';
import { fieldFor } from '../input/fill.ts';
import { controlOf } from '../read/describe.ts';
import { find, matching } from '../read/find.ts';
import { wouldForward } from './forwarding.ts';
import { idsAndClasses, observe, optionsOf, wordings } from './observe.ts';
import { refuseOtherPage } from './page-path.ts';
import { intentOf } from './page-signs.ts';
import { purposeReader } from './purpose.ts';
import { checkSecretField, refuseFaint, refuseOtherPurpose, secretFieldFor, spotOnField } from './secret-field.ts';
import { writeSecret } from './write-secret.ts';

export function secretCalls(closed: AbortSignal): SecretCalls {
  const running = new RunningFill<SecretResult>();
  return {
    observe: () => observe(),
    wordings: ({ among, closedOrigins }) => (closedOrigins.includes(origin) ? [] : wordings(among)),
    matchingRefs: ({ among, closedOrigins }) => (closedOrigins.includes(origin) ? [] : find(among).refs),
    idsAndClasses,
    optionsOf(ref) {
      const field = fieldFor(elementOf(ref));
      if (!(field instanceof HTMLSelectElement)) return {};
      return { select: { ref: refOf(field), origin, purpose: purposeReader()(field), options: optionsOf(field) } };
    },
    has: (selector) => matching(selector).length > 0,
    secretFieldFor({ ref, kind }) {
      const field = secretFieldFor(elementOf(ref));
      refuseOtherPurpose(field, kind);
      return { ...controlOf(field), purpose: purposeReader()(field) };
    },
    spotOnField: ({ ref, kind }) => spotOnField(elementOf(ref), kind),
    intentOf: ({ ref, isEnter }) => intentOf(elementOf(ref), isEnter),
    refuseOtherPage,
    refuseFaint: (ref) => refuseFaint(elementOf(ref)),
    checkSecretField: ({ ref, ...destination }) => checkSecretField(elementOf(ref), destination),
    beginSecret: ({ ref, ...order }) => running.begin(writeSecret(elementOf(ref), order, closed)),
    resumeSecret: () => running.resume(),
    wouldForward({ typing }) {
      if (!typing) return wouldForward();
      // Every document is asked, and only one has the field.
      const element = lookUp(typing.ref);
      return element !== undefined && wouldForward({ into: fieldFor(element) ?? element, text: typing.text });
    },
  };
}
