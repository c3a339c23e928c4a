import type { Action, Control } from '../../../protocol/calls/act.ts';
import { parseKeystroke, typesCharacter } from '../../../protocol/model/keys.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Effect } from '../../messages/input-calls.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import type { Match } from '../tabs/find-target.ts';
import { bringInReach, findAt, findFocused, findOne, type Spot } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { followTab } from './frame-focus.ts';

/** An action whose element has been found. Nothing has touched the page yet. */
export interface Plan {
  link: PageConnection;
  control: Control;
  typing: boolean;
  /** Scrolls to the element if need be, and refuses one that is covered. */
  reach: () => Promise<(Spot & { scrolled?: boolean }) | undefined>;
  send: (spot: Spot | undefined) => Promise<Effect>;
}

type Of<Kind> = Extract<Action, { kind: Kind }>;

async function planClick(connection: TabConnection, { at, button, count }: Of<'click'>): Promise<Plan> {
  const match: Match & { spot?: Spot } =
    'point' in at ? await findAt(connection, at.point) : await findOne(connection, at.target);
  const { link, ref } = match;
  return {
    link,
    control: await link.call('control', ref),
    typing: false,
    reach: async () => match.spot ?? bringInReach(connection, match),
    async send(spot) {
      return link.call('click', { ref, point: spot?.local ?? (await link.call('freeSpotOn', ref)), button, count });
    },
  };
}

async function planFill(connection: TabConnection, { target, text }: Of<'fill'>): Promise<Plan> {
  const { link, ref } = await findOne(connection, target);
  const { field, face } = await link.call('fieldFor', { ref, text });
  return {
    link,
    control: await link.call('control', field),
    typing: true,
    reach: () => bringInReach(connection, { link, ref: face }),
    send: () => link.call('fill', { ref: field, text }),
  };
}

async function planPress(connection: TabConnection, { key }: Of<'press'>): Promise<Plan> {
  const stroke = parseKeystroke(key);
  if (!stroke) throw new TabshotError('INVALID_INPUT', 'key names no key.');
  const { link, ref } = await findFocused(connection);
  const control = await link.call('focusedControl', ref);
  return {
    link,
    control,
    typing: control.takesText && (typesCharacter(stroke) || ['Backspace', 'Delete'].includes(stroke.key)),
    reach: async () => undefined,
    async send() {
      const effect = await link.call('press', stroke);
      // The key has been sent, so a frame that goes away now must not make it be sent again.
      if (effect.tabStep) await followTab(connection, link, effect.tabStep, stroke.shiftKey).catch(() => {});
      return effect;
    },
  };
}

export function planOf(connection: TabConnection, action: Action): Promise<Plan> {
  if (action.kind === 'click') return planClick(connection, action);
  return action.kind === 'fill' ? planFill(connection, action) : planPress(connection, action);
}
