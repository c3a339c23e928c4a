// What differs between a click, a fill and a key. perform.ts has what they share.
import type { Action, Control } from '../../../protocol/calls/act.ts';
import type { RecordedEvent } from '../../../protocol/calls/recording.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import { isCharacter, type Keystroke, parseKeystroke, typesCharacter } from '../../../protocol/model/keys.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Aim, Effect } from '../../messages/input-calls.ts';
import type { Match } from '../tabs/find-target.ts';
import { findAt, findFocused, findOne } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { followTab } from './frame-focus.ts';

/** An action whose element has been found. Nothing has touched the page yet. */
export interface Plan extends Match {
  /** Absent for a key, which goes to the focus. */
  aim?: Aim;
  /** For the record. A key in a text field counts as typing. */
  event: Pick<RecordedEvent, 'eventType' | 'key' | 'checked'> & { control: Control };
  /** Where the target shows uncovered in its document by now. */
  findSpot?: () => Promise<Point>;
  /** The page checks the target once more, in the same task in which it sends the events. */
  send: (spot: Point | undefined) => Promise<Effect>;
}

type Of<Kind> = Extract<Action, { kind: Kind }>;
type Locate = (at: { target: Target } | { point: Point }) => Promise<Match & { aim: Aim }>;

async function planClick(locate: Locate, { at, button, count }: Of<'click'>): Promise<Plan> {
  const { link, ref, aim } = await locate(at);
  const eventType = button === 'right' ? 'rightclick' : count === 2 ? 'dblclick' : 'click';
  const findSpot = (): Promise<Point> => link.call('spotToClick', aim);
  return {
    ...{ link, ref, aim, findSpot },
    event: { eventType, control: await link.call('clickedControl', aim) },
    send: async (spot) => link.call('click', { aim, point: spot ?? (await findSpot()), button, count }),
  };
}

async function planFill(locate: Locate, { target, text }: Of<'fill'>): Promise<Plan> {
  const { link, ref, aim } = await locate({ target });
  return {
    ...{ link, ref, aim },
    event: { eventType: 'input', ...(await link.call('filledControl', { aim, text })) },
    findSpot: () => link.call('spotToFill', aim),
    send: () => link.call('fill', { aim, text }),
  };
}

/** Whether the trail may name the key. Any element but these may be a field of the page's own making, for a card say. */
function mayBeNamed(stroke: Keystroke, { sensitive, element }: Control): boolean {
  if (sensitive) return !isCharacter(stroke.key);
  const isDigit = typesCharacter(stroke) && /\p{Nd}/u.test(stroke.key);
  return !isDigit || /^(html|body|a|button|select)$/.test(element.tag);
}

async function planPress(connection: TabConnection, { key }: Of<'press'>): Promise<Plan> {
  const stroke = parseKeystroke(key);
  if (!stroke) throw new TabshotError('INVALID_INPUT', 'key names no key.');
  const { link, ref } = await findFocused(connection);
  const control = await link.call('focusedControl', ref);
  const edits = control.takesText && (typesCharacter(stroke) || ['Backspace', 'Delete'].includes(stroke.key));
  const name = key === ' ' ? 'Space' : key;
  return {
    ...{ link, ref },
    event: { eventType: edits ? 'input' : 'key', control, key: mayBeNamed(stroke, control) ? name : undefined },
    async send() {
      const effect = await link.call('press', { ref, stroke });
      if (effect.tabStep) {
        await followTab(connection, link, effect.tabStep, stroke.shiftKey).catch(
          ignoring('the key has been sent, and a frame that goes away must not make it be sent again'),
        );
      }
      return effect;
    },
  };
}

export function planOf(connection: TabConnection, action: Action, blackout: boolean): Promise<Plan> {
  const locate: Locate = async (at) => {
    if ('point' in at) {
      const { link, ref, local } = await findAt(connection, at.point);
      return { link, ref, aim: { point: local } };
    }
    const { link, ref } = await findOne(connection, at.target);
    return { link, ref, aim: { ref, target: at.target, trustsRef: blackout } };
  };
  if (action.kind === 'click') return planClick(locate, action);
  return action.kind === 'fill' ? planFill(locate, action) : planPress(connection, action);
}
