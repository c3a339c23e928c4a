import { actCalls, TARGET_WAIT_MS } from '../../protocol/act-calls.ts';
import { routes } from '../../protocol/contract.ts';
import { hasCode, TabshotError } from '../../protocol/errors.ts';
import type { Routes } from '../../protocol/peer.ts';
import type { Target } from '../../protocol/target.ts';
import { letRender } from '../capture/wake-up.ts';
import { findAll } from '../frames/find-target.ts';
import { type Visit, visit } from '../frames/visit.ts';
import { infoOf } from '../tabs/tabs.ts';
import { findOne, rendered, scrollTo } from './aim.ts';
import { missing, withFramer } from './framer.ts';
import { patiently, RENDER_MS } from './patience.ts';
import { perform } from './perform.ts';
import { snapshot } from './snapshot.ts';

const usually = (signal: AbortSignal): { ms: number; signal: AbortSignal } => ({ ms: TARGET_WAIT_MS, signal });

async function count(current: Visit, target: Target): Promise<number> {
  const { length } = await findAll(current, target);
  return target.nth === undefined ? length : Number(target.nth < length);
}

export const actRoutes: Routes = routes(actCalls, {
  act: perform,

  takeFrame: ({ framing, ...scope }, { signal }) =>
    visit(scope.tab, signal, async (current) => {
      const top = await current.link();
      return withFramer(current, scope, framing, async (framer) => {
        await framer.wake(top);
        await rendered(top);
        return framer.shoot(top);
      });
    }).catch(missing),

  async snapshot({ target, ...scope }, { signal }) {
    await letRender(scope.tab, { ms: RENDER_MS, signal });
    return patiently(scope, usually(signal), async (current) => ({
      ...(await snapshot(current, target && (await findOne(current, target)))),
      page: infoOf(current.tab),
    }));
  },

  scrollToTarget: ({ target, ...scope }, { signal }) =>
    patiently(scope, usually(signal), async (current) => {
      await scrollTo(current, await findOne(current, target));
      return (await current.link()).call('scrollPage', null);
    }),

  scrollToPoint: ({ to, ...scope }, { signal }) =>
    patiently(scope, usually(signal), async (current) => {
      const top = await current.link();
      const position = await top.call('scrollPage', to);
      await rendered(top);
      return position;
    }),

  count: ({ target, ...scope }, { signal }) => patiently(scope, usually(signal), (current) => count(current, target)),

  async waitFor({ target, visible, ms, ...scope }, { signal }) {
    const notYet = new TabshotError('TARGET_NOT_FOUND', 'The target is not as it should be yet.');
    await patiently(scope, { ms, signal }, async (current) => {
      if ((await count(current, target)) > 0 !== visible) throw notYet;
    }).catch((error) => {
      if (!hasCode(error, 'TARGET_NOT_FOUND') && !hasCode(error, 'PAGE_CHANGED')) throw error;
      const state = visible ? 'appear' : 'go away';
      throw new TabshotError('TIMEOUT', `The target did not ${state} in ${ms} ms. Look at the page, or wait again.`);
    });
  },
});
