// What differs between the kinds of action. sender.ts has what they share.

import type { Action, Control } from '../../../protocol/calls/act.ts';
import type { RecordedEvent } from '../../../protocol/calls/recording.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import { isCharacter, type Keystroke, parseKeystroke, typesCharacter } from '../../../protocol/model/keys.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Aim, Effect } from '../../messages/input-calls.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import type { Match } from '../job/find-target.ts';
import { askAboutFrame } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { findAt, findFocused, findOne } from '../job/locate.ts';
import { followTab } from './frame-focus.ts';
import { planDrag } from './plan-drag.ts';
import { planClick, planHover } from './plan-pointer.ts';
import { planUpload } from './plan-upload.ts';
import type { ActionSender } from './sender.ts';

/** An action whose element has been found. Nothing has touched the page yet. */
export interface Plan extends Match {
  /** Absent for a key, which goes to the focus. */
  aim?: Aim;
  /** Of a drag: the document of its destination. */
  endsIn?: PageDocument;
  /** For the record. A key in a text field counts as typing. */
  event: Pick<RecordedEvent, 'eventType' | 'key' | 'checked' | 'to' | 'files'> & { control: Control };
  /** Where the target showed uncovered in its document when it was found, if it did, and where it does by now. */
  spot?: Point;
  findSpot?: () => Promise<Point>;
  /** The address of the link or the form that the action would follow from that spot. */
  destination?: (spot: Point | undefined) => Promise<string | undefined>;
  /** The focus needs no moving to the target's document first. */
  keepsFocus?: boolean;
  /** How long `send` may take, if that is more than one handler of the page needs. */
  sendMs?: number;
  /** The field before it in the form was in this document, which is so watched and focused already. */
  isInSameDocument?: boolean;
  /** The page checks the target once more as it gets the events. */
  send: (spot: Point | undefined) => Promise<Effect>;
}

export type Of<Kind> = Extract<Action, { kind: Kind }>;
export type Locate = (at: { target: Target } | { point: Point }) => Promise<Match & { aim: Aim }>;

/** Whether the trail may name the key. Any element but these may be a field of the page's own making, for a card say. */
function mayBeNamed(stroke: Keystroke, { sensitive, element }: Control): boolean {
  if (sensitive) return !isCharacter(stroke.key);
  const isDigit = typesCharacter(stroke) && /\p{Nd}/u.test(stroke.key);
  return !isDigit || /^(html|body|a|button|select)$/.test(element.tag);
}

async function planPress(job: Job, { key }: Of<'press'>): Promise<Plan> {
  const stroke = parseKeystroke(key);
  if (!stroke) throw new TabshotError('INVALID_INPUT', 'key names no key.');
  const { document, ref, isFrame } = await findFocused(job);
  // Tab is the way out of a frame.
  if (isFrame && stroke.key !== 'Tab') await askAboutFrame(job, { document, owner: ref });
  const control = await document.call('focusedControl', ref);
  const edits = control.takesText && (typesCharacter(stroke) || ['Backspace', 'Delete'].includes(stroke.key));
  const name = key === ' ' ? 'Space' : key;
  return {
    document,
    ref,
    event: { eventType: edits ? 'input' : 'key', control, key: mayBeNamed(stroke, control) ? name : undefined },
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

export function planOf(job: Job, action: Exclude<Action, Of<'fill'>>, sender: ActionSender): Promise<Plan> {
  const locate: Locate = async (at) => {
    if ('point' in at) {
      const { document, ref, local } = await findAt(job, at.point);
      return { document, ref, aim: { point: local } };
    }
    const { document, ref } = await findOne(job, at.target);
    return { document, ref, aim: { ref, target: at.target, trustsRef: sender.request.blackout } };
  };
  if (action.kind === 'click') return planClick(job, locate, action);
  if (action.kind === 'hover') return planHover(job, locate, action);
  if (action.kind === 'drag') return planDrag(job, locate, action);
  if (action.kind === 'upload') return planUpload(job, action, sender);
  return planPress(job, action);
}
