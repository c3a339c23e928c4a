import type { Action, Control } from '../../protocol/act-calls.ts';
import { TabshotError } from '../../protocol/errors.ts';
import { parseKeystroke, typesCharacter } from '../../protocol/keys.ts';
import type { Match } from '../frames/find-target.ts';
import type { PageLink } from '../frames/page-link.ts';
import type { Visit } from '../frames/visit.ts';
import type { Effect } from '../page/act-calls.ts';
import { bringInReach, findAt, findFocused, findOne, type Spot } from './aim.ts';
import { followTab } from './frame-focus.ts';

/** An action whose element has been found. Nothing has touched the page yet. */
export interface Plan {
  link: PageLink;
  control: Control;
  typing: boolean;
  /** Scrolls to the element if need be, and refuses one that is covered. */
  reach: () => Promise<(Spot & { scrolled?: boolean }) | undefined>;
  send: (spot: Spot | undefined) => Promise<Effect>;
}

type Of<Kind> = Extract<Action, { kind: Kind }>;

async function planClick(visit: Visit, { at, button, count }: Of<'click'>): Promise<Plan> {
  const match: Match & { spot?: Spot } =
    'point' in at ? await findAt(visit, at.point) : await findOne(visit, at.target);
  const { link, ref } = match;
  return {
    link,
    control: await link.call('control', ref),
    typing: false,
    reach: async () => match.spot ?? bringInReach(visit, match),
    async send(spot) {
      return link.call('click', { ref, point: spot?.local ?? (await link.call('freeSpotOn', ref)), button, count });
    },
  };
}

async function planFill(visit: Visit, { target, text }: Of<'fill'>): Promise<Plan> {
  const { link, ref } = await findOne(visit, target);
  const { field, face } = await link.call('fieldFor', { ref, text });
  return {
    link,
    control: await link.call('control', field),
    typing: true,
    reach: () => bringInReach(visit, { link, ref: face }),
    send: () => link.call('fill', { ref: field, text }),
  };
}

async function planPress(visit: Visit, { key }: Of<'press'>): Promise<Plan> {
  const stroke = parseKeystroke(key);
  if (!stroke) throw new TabshotError('INVALID_INPUT', 'key names no key.');
  const { link, ref } = await findFocused(visit);
  const control = await link.call('focusedControl', ref);
  return {
    link,
    control,
    typing: control.takesText && (typesCharacter(stroke) || ['Backspace', 'Delete'].includes(stroke.key)),
    reach: async () => undefined,
    async send() {
      const effect = await link.call('press', stroke);
      // The key has been sent, so a frame that goes away now must not make it be sent again.
      if (effect.tabStep) await followTab(visit, link, effect.tabStep, stroke.shiftKey).catch(() => {});
      return effect;
    },
  };
}

export function planOf(visit: Visit, action: Action): Promise<Plan> {
  if (action.kind === 'click') return planClick(visit, action);
  return action.kind === 'fill' ? planFill(visit, action) : planPress(visit, action);
}
