import type { Action } from '../../../protocol/calls/act.ts';
import type { Intent } from '../../../protocol/calls/secrets.ts';
import { parseKeystroke } from '../../../protocol/model/keys.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import type { ActionAnswer, PageResult, TabCall } from '../../tools/context.ts';
import type { Blackout } from './blackout.ts';

/** A page may validate, or ask its card frame, before it sends anything. Until then it looks as if nothing was clicked. */
const FIRST_REQUEST_MS = 250;

/** Looks at a page whose form is about to be used, so that what it has drawn by itself is not taken for an answer. */
export async function catchUp({ extension, scope, signal }: TabCall, blackout: Blackout): Promise<void> {
  const progress = blackout.progressIn(scope.tab);
  if (!progress.isBrowsing) return;
  const observed = await extension.observe(scope, { signal }).catch(ignoring('the action meets the same fault'));
  if (observed) progress.judge(observed);
}

async function intentOf(action: Action, { extension, scope, signal }: TabCall): Promise<Intent> {
  const target = action.kind === 'click' && 'target' in action.at ? action.at.target : undefined;
  const isEnter = action.kind === 'press' && parseKeystroke(action.keys[0] ?? '')?.key === 'Enter';
  return target || isEnter ? extension.intentOf({ ...scope, target }, { signal }) : 'other';
}

/** Sends an action, and notes what it is for, so that the observations after it can say what came of it. */
export async function sendObserved(
  action: Action,
  call: TabCall & { blackout: Blackout },
  send: () => Promise<PageResult<ActionAnswer>>,
): Promise<PageResult<ActionAnswer>> {
  const { scope, signal, blackout } = call;
  const intent = await intentOf(action, call);
  if (intent !== 'browse') await catchUp(call, blackout);
  blackout.progressIn(scope.tab).beforeAction(intent);
  const result = await send();
  if (action.kind !== 'fill' && !result.answer.navigated) await sleep(FIRST_REQUEST_MS, signal);
  return result;
}
