import type { Scope } from '../../../protocol/model/policy.ts';
import type { PageState } from '../../messages/settle-calls.ts';
import { driver } from '../current-driver.ts';
import { inject } from '../tabs/page-connection.ts';
import { type TabConnection, withTab } from '../tabs/tab-connection.ts';
import { Requests } from './requests.ts';
import { Settler } from './settle.ts';
import { UNFINISHED } from './warnings.ts';

async function catchUp(connection: TabConnection, warnings: Set<string>): Promise<void> {
  const { tab, signal } = connection;
  if (!(await driver.canRender(tab))) return;
  const link = await connection.link();
  const requests = new Requests(tab.id);
  try {
    await inject(tab.id, 0, '/timer-hooks.js', 'MAIN').catch(() => {});
    await link.call('catchUp', null, { ms: 9000 });
    const frames = {
      report: (options: { afterFrame: boolean }) => link.call('catchUpReport', options),
      nudge: async () => {},
      giveUp: () => link.call('giveUpCatchingUp', null),
    };
    // The capture that follows warns of the images and fonts that it lacks.
    const met = new Set<string>();
    await new Settler({ frames, driver: connection.driver, requests, warnings: met, signal }, true).settle();
    for (const warning of [UNFINISHED.loading, UNFINISHED.slowScripts]) if (met.has(warning)) warnings.add(warning);
    await link.call('caughtUp', null);
  } finally {
    requests.stop();
  }
}

/** Makes a hidden page render, and the first time at each place waits for what that sets off. Gives its state. */
export async function wakeUp(connection: TabConnection, warnings = new Set<string>()): Promise<PageState> {
  const link = await connection.link();
  const state = await link.call('readPageState', null);
  if (state.behind && state.hidden) {
    await catchUp(connection, warnings);
    return link.call('readPageState', null);
  }
  // Firefox draws a hidden page without being woken.
  if (state.hidden && !driver.drawsOnRequest) await connection.driver.render();
  return state;
}

/**
 * The same for a call that reads the page and takes no picture, for `ms` at most. With `anyway`, also where the page
 * has caught up before. It never fails: what is wrong with the tab, the call finds out for itself.
 */
export async function letRender(
  scope: Scope,
  { ms, signal, anyway = false }: { ms: number; signal: AbortSignal; anyway?: boolean },
): Promise<void> {
  await withTab(scope, AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(ms))]), async (current) => {
    const { hidden, behind } = await (await current.link()).call('readPageState', null);
    if (!hidden || !(behind || anyway)) return;
    await catchUp(current, new Set());
  }).catch(() => {});
}
