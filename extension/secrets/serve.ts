import browser from 'webextension-polyfill';
import { TARGET_WAIT_MS } from '../../protocol/act-calls.ts';
import { routes } from '../../protocol/contract.ts';
import type { Routes } from '../../protocol/peer.ts';
import { secretCalls } from '../../protocol/secret-calls.ts';
import { findOne } from '../act/aim.ts';
import { patiently } from '../act/patience.ts';
import type { PageLink } from '../frames/page-link.ts';
import type { Visit } from '../frames/visit.ts';
import { getTab } from '../tabs/tabs.ts';
import { checkField, writeSecret } from './fill.ts';
import { handOff, untilLeft } from './tab-events.ts';

/** What each document answers, the top one first. A frame that goes away or is stuck is left out. */
async function fromEach<T>(visit: Visit, ask: (link: PageLink) => Promise<T>): Promise<T[]> {
  const answers = (await visit.allLinks()).map((link) =>
    ask(link).then(
      (answer) => [answer],
      (error) => (link.frameId === 0 ? Promise.reject(error) : []),
    ),
  );
  return (await Promise.all(answers)).flat();
}

export const secretRoutes: Routes = routes(secretCalls, {
  checkField: ({ target, allowance, ...scope }, { signal }) => checkField(scope, target, allowance, signal),
  writeSecret: ({ ref, allowance, value, ...scope }, { signal }) => writeSecret(scope, ref, allowance, value, signal),

  observe: (scope, { signal }) =>
    patiently(scope, { ms: TARGET_WAIT_MS, signal }, async (visit) => ({
      loading: visit.tab.status === 'loading',
      documents: await fromEach(visit, (link) => link.call('observe', null)),
    })),

  wordings: ({ among, ...scope }, { signal }) =>
    patiently(scope, { ms: TARGET_WAIT_MS, signal }, async (visit) =>
      (await fromEach(visit, (link) => link.call('wordings', among))).flat(),
    ),

  optionsOf: ({ target, ...scope }, { signal }) =>
    patiently(scope, { ms: TARGET_WAIT_MS, signal }, async (visit) => {
      const { link, ref } = await findOne(visit, target);
      return { ref, ...(await link.call('optionsOf', ref)) };
    }),

  async viewportOf({ tab }) {
    const { width = 0, height = 0 } = await getTab(tab);
    return { width, height };
  },

  async showTab({ tab }) {
    if (!(await getTab(tab)).active) await browser.tabs.update(tab, { active: true });
  },

  untilLeft: ({ tab, origins }, { signal }) => untilLeft(tab, origins, signal),
  handOff: ({ tab }, { signal }) => handOff(tab, signal),
});
