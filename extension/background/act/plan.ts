// What differs between the kinds of action. perform.ts has what they share.
import type { Action, Control } from '../../../protocol/calls/act.ts';
import type { RecordedEvent } from '../../../protocol/calls/recording.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import { isCharacter, type Keystroke, parseKeystroke, typesCharacter } from '../../../protocol/model/keys.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Aim, Effect } from '../../messages/input-calls.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import type { Match } from '../tabs/find-target.ts';
import { findAt, findFocused, findOne } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { followTab } from './frame-focus.ts';
import { planDrag } from './plan-drag.ts';
import { planClick, planHover } from './plan-pointer.ts';
import { planUpload, type Upload } from './plan-upload.ts';

/** An action whose element has been found. Nothing has touched the page yet. */
export interface Plan extends Match {
  /** Absent for a key, which goes to the focus. */
  aim?: Aim;
  /** Of a drag: the document of its destination. */
  endsIn?: PageConnection;
  /** For the record. A key in a text field counts as typing. */
  event: Pick<RecordedEvent, 'eventType' | 'key' | 'checked' | 'to' | 'files'> & { control: Control };
  /** Where the target shows uncovered in its document by now. */
  findSpot?: () => Promise<Point>;
  /** The address of the link or the form that the action would follow from that spot. */
  destination?: (spot: Point | undefined) => Promise<string | undefined>;
  /** The focus needs no moving to the target's document first. */
  keepsFocus?: boolean;
  /** How long `send` may take, if that is more than one handler of the page needs. */
  sendMs?: number;
  /** It is not the first field of its call. A document that had the field before is watched and focused already. */
  follows?: 'in-tab' | 'in-document';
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

async function planPress(connection: TabConnection, { key }: Of<'press'>): Promise<Plan> {
  const stroke = parseKeystroke(key);
  if (!stroke) throw new TabshotError('INVALID_INPUT', 'key names no key.');
  const { link, ref, isFrame } = await findFocused(connection);
  // Tab is the way out of a frame.
  if (isFrame && stroke.key !== 'Tab') await connection.askAboutFrame({ link, owner: ref });
  const control = await link.call('focusedControl', ref);
  const edits = control.takesText && (typesCharacter(stroke) || ['Backspace', 'Delete'].includes(stroke.key));
  const name = key === ' ' ? 'Space' : key;
  return {
    ...{ link, ref },
    event: { eventType: edits ? 'input' : 'key', control, key: mayBeNamed(stroke, control) ? name : undefined },
    destination: () => link.call('destinationOfKey', stroke.key),
    async send() {
      const effect = await connection.input.press(link, ref, stroke);
      if (effect.tabStep) {
        await followTab(connection, link, effect.tabStep, stroke.shiftKey).catch(
          ignoring('the key has been sent, and a frame that goes away must not make it be sent again'),
        );
      }
      return effect;
    },
  };
}

export function planOf(
  connection: TabConnection,
  action: Exclude<Action, Of<'fill'>>,
  { blackout, upload }: { blackout: boolean; upload: Upload },
): Promise<Plan> {
  const locate: Locate = async (at) => {
    if ('point' in at) {
      const { link, ref, local } = await findAt(connection, at.point);
      return { link, ref, aim: { point: local } };
    }
    const { link, ref } = await findOne(connection, at.target);
    return { link, ref, aim: { ref, target: at.target, trustsRef: blackout } };
  };
  if (action.kind === 'click') return planClick(connection, locate, action);
  if (action.kind === 'hover') return planHover(connection, locate, action);
  if (action.kind === 'drag') return planDrag(connection, locate, action);
  if (action.kind === 'upload') return planUpload(connection, action, upload);
  return planPress(connection, action);
}
