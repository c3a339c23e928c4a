import * as z from 'zod';
import { pageClick, pagePress, pageScroll } from './actions.ts';
import type { Step } from './context.ts';
import { pageFill } from './fill.ts';
import { pageDialog } from './page-events.ts';
import { pageDrag, pageHover } from './pointer.ts';
import { pageWait } from './reading.ts';
import { pageNavigate } from './tabs.ts';
import { lookArgument, type TabTool, tabArgument, tabTool } from './tool.ts';

const MAX_STEPS = 20;

export const STEP_TOOLS = {
  click: pageClick,
  fill: pageFill,
  press: pagePress,
  hover: pageHover,
  drag: pageDrag,
  scroll: pageScroll,
  wait: pageWait,
  dialog: pageDialog,
  navigate: pageNavigate,
};

type StepAction = keyof typeof STEP_TOOLS;
type GivenStep = {
  [Action in StepAction]: { action: Action } & Omit<z.input<(typeof STEP_TOOLS)[Action]['input']>, 'tab' | 'look'>;
}[StepAction];

const namesAction = z.looseObject({
  action: z.enum(Object.keys(STEP_TOOLS) as StepAction[]),
  tab: z.never('give it for all steps, beside `steps`').optional(),
  look: z.never('give it for all steps, beside `steps`').optional(),
});

/** Every step is checked by its own tool's schema before the first is done. */
function parseStep(given: GivenStep, context: z.RefinementCtx): Step {
  const named = namesAction.safeParse(given);
  const { action = 'click', ...rest } = named.data ?? {};
  const tool: TabTool = STEP_TOOLS[action];
  const parsed = named.success ? tool.input.safeParse(rest) : named;
  for (const issue of parsed.error?.issues ?? []) context.addIssue({ ...issue });
  return parsed.success ? { action, tool, input: parsed.data } : z.NEVER;
}

export const pageSteps = tabTool({
  name: 'page_steps',
  description:
    "Do up to 20 steps in one call: the quickest way through a form, a menu or a series of pages. A step is {action, …that tool's arguments}. Each waits for its target, so name what is yet to appear by text and role. Stops at the first failure.",
  input: z.strictObject({
    tab: tabArgument,
    steps: z.array(z.custom<GivenStep>().transform(parseStep)).min(1).max(MAX_STEPS),
    look: lookArgument,
  }),
  readOnly: false,
  reach: 'tab',
  recordsItself: true,
  hasSteps: true,
  run: ({ steps, look }, context) => context.runSteps(steps, { look }),
});
