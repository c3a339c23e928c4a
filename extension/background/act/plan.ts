// What differs between the kinds of action. sender.ts has what they share.

import type { Action, TargetOrPoint } from '../../../protocol/calls/act.ts';
import type { RecordedEvent } from '../../../protocol/calls/recording.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Aim, Effect } from '../../messages/input-calls.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import type { Match } from '../job/find-target.ts';
import type { Job } from '../job/job.ts';
import { findAt, findOne } from '../job/locate.ts';
import { planDrag } from './plan-drag.ts';
import { planClick, planHover } from './plan-pointer.ts';
import { planScript } from './plan-script.ts';
import { planUpload } from './plan-upload.ts';
import type { ActionSender } from './sender.ts';

/** An action whose element has been found. Nothing has touched the page yet. */
export interface Plan extends Match {
  /** Absent for a key, which goes to the focus, and for a script. */
  aim?: Aim;
  /** Of a drag: the document of its destination. */
  endsIn?: PageDocument;
  /** For the record. A key in a text field counts as typing. */
  event: Pick<RecordedEvent, 'eventType' | 'key' | 'checked' | 'to' | 'files' | 'control'>;
  /** Where the target showed uncovered in its document when it was found, if it did, and where it does by now. */
  spot?: Point;
  findSpot?: () => Promise<Point>;
  /** The address of the link or the form that the action would follow from that spot. */
  destination?: (spot: Point | undefined) => Promise<string | undefined>;
  /** The focus needs no moving to the target's document first. */
  keepsFocus?: boolean;
  /** The key before it has left this field as it was. */
  staysEmpty?: boolean;
  /** How long `send` may take, if that is more than one handler of the page needs. */
  sendMs?: number;
  /** The field or the key before it was in this document, which is so watched and focused already. */
  isInSameDocument?: boolean;
  /** The page checks the target once more as it gets the events. */
  send: (spot: Point | undefined) => Promise<Effect>;
}

export type Of<Kind> = Extract<Action, { kind: Kind }>;
export type Locate = (at: TargetOrPoint) => Promise<Match & { aim: Aim }>;

export function planOf(job: Job, action: Exclude<Action, Of<'fill' | 'press'>>, sender: ActionSender): Promise<Plan> {
  const locate: Locate = async (at) => {
    if ('point' in at) {
      const { document, ref, local } = await findAt(job, at.point);
      return { document, ref, aim: { point: local } };
    }
    const { document, ref } = await findOne(job, at.target);
    return { document, ref, aim: { ref, target: at.target, trustsRef: job.policy.blackout === true } };
  };
  if (action.kind === 'click') return planClick(job, locate, action);
  if (action.kind === 'hover') return planHover(job, locate, action);
  if (action.kind === 'drag') return planDrag(job, locate, action);
  if (action.kind === 'evaluate') return planScript(job, action);
  return planUpload(job, action, sender);
}
