// page_press. Each key finds the focus anew, and has its own checks and its own record.
import type { Control } from '../../../protocol/calls/act.ts';
import { isCharacter, type Keystroke, parseKeystroke, typesCharacter } from '../../../protocol/model/keys.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { type Failure, failureOf, NeedsSite, TabshotError } from '../../../protocol/rpc/errors.ts';
import { askAboutFrame } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { findFocused } from '../job/locate.ts';
import { followTab } from './frame-focus.ts';
import type { Of, Plan } from './plan.ts';
import type { ActionSender, SentAction } from './sender.ts';

const INTERRUPTED: Failure = {
  code: 'PAGE_CHANGED',
  message: 'The page went away, opened a dialog or stopped answering.',
};

const askAlone = ({ origin }: NeedsSite): string =>
  `The next key leads to ${origin}, which the user has not allowed. Press that key by itself, and they are asked.`;

/** Whether the trail may name the key. Any element but these may be a field of the page's own making, for a card say. */
function mayBeNamed(stroke: Keystroke, { sensitive, element }: Control): boolean {
  if (sensitive) return !isCharacter(stroke.key);
  const isDigit = typesCharacter(stroke) && /\p{Nd}/u.test(stroke.key);
  return !isDigit || /^(html|body|a|button|select)$/.test(element.tag);
}

async function planPress(job: Job, key: string, spellsSecret: boolean, previous?: SentAction): Promise<Plan> {
  const stroke = parseKeystroke(key);
  if (!stroke) throw new TabshotError('INVALID_INPUT', 'key names no key.');
  const { document, ref, isFrame } = await findFocused(job);
  // Tab is the way out of a frame.
  if (isFrame && stroke.key !== 'Tab') await askAboutFrame(job, { document, owner: ref });
  const control = await document.call('focusedControl', ref);
  // A terminal takes keys in a field that stays empty, and each would be waited for there.
  const staysEmpty = previous?.record?.wasNoTyping && previous.plan.ref === ref;
  const edits = control.takesText && (typesCharacter(stroke) || ['Backspace', 'Delete'].includes(stroke.key));
  const name = key === ' ' ? 'Space' : key;
  return {
    document,
    ref,
    staysEmpty,
    isInSameDocument: previous?.plan.document === document,
    event: {
      eventType: edits ? 'input' : 'key',
      control,
      key: mayBeNamed(stroke, { ...control, sensitive: control.sensitive || spellsSecret }) ? name : undefined,
    },
    destination: () => document.call('destinationOfKey', stroke.key),
    async send() {
      const effect = await job.driver.input.press(document, ref, stroke);
      if (effect.tabStep) {
        await followTab(job, document, effect.tabStep, stroke.shiftKey).catch(
          ignoring('the key has been sent, and a frame that goes away must not make it be sent again'),
        );
      }
      return effect;
    },
  };
}

/** Why no further key may follow this one. */
async function obstacleAfter({ tab }: Job, { outcome, plan }: SentAction): Promise<Failure | undefined> {
  if ('effect' in outcome && outcome.effect.failure) return outcome.effect.failure;
  const hasLeft = plan.document.closed.aborted || tab.dialog || (await tab.awaitsNextPage());
  return 'error' in outcome || hasLeft ? INTERRUPTED : undefined;
}

export async function pressKeys(
  sender: ActionSender,
  { keys, spellsSecret = false }: Of<'press'>,
): Promise<SentAction> {
  const { job } = sender;
  const [first = '', ...later] = keys;
  let last = await sender.send(() => planPress(job, first, spellsSecret));
  for (const [before, key] of later.entries()) {
    const previous = last;
    let failure = await obstacleAfter(job, previous);
    try {
      if (!failure) last = await sender.send(() => planPress(job, key, spellsSecret, previous));
    } catch (error) {
      // The host would ask and then repeat the whole call.
      failure = error instanceof NeedsSite ? { code: error.code, message: askAlone(error) } : failureOf(error);
    }
    if (!failure) continue;
    const { code, message } = failure;
    const count = `Only the first ${before + 1} of ${keys.length} keys were pressed.`;
    return { ...last, failureOf: () => ({ code, message: `${count} ${message}` }) };
  }
  return last;
}
