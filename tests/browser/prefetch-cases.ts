// Pages that Chrome fetches or renders ahead of a click. sites.test.ts runs these.
import { expect, test } from 'vitest';
import { until } from '../rig/until.ts';

const speculation = (kind, url) =>
  `<script type="speculationrules">${JSON.stringify({ [kind]: [{ urls: [url] }] }).replaceAll('<', '\\u003c')}</script>`;

export function prefetchCases(world, sites, begin) {
  async function inExtension(script) {
    const popup = await world.user.openExtensionPage('popup.html');
    return popup.evaluate(script).finally(() => popup.close());
  }

  test('with no blocked site there is no request rule', async () => {
    const agent = await begin();
    await agent.call('tab_open', { url: sites.page('localhost', 'Home') });
    expect(await inExtension('chrome.declarativeNetRequest.getSessionRules()')).toEqual([]);
  });

  test("a prefetch is not taken for the user's navigation, nor for the page's own response", async () => {
    // Chrome prefetches only from secure origins, which these two are.
    const agent = await begin({ blockedHosts: ['127.0.0.1'] });
    const bank = `${sites.origin('127.0.0.1')}/bank`;
    const slow = world.site.add((_request, response) => {
      until('the prefetch', () => sites.seenBy('localhost/missing').length).then(() => response.end());
    }, world.site.other);
    const page = `${speculation('prefetch', '/missing?status=404')}<img src="${slow}">Shop`;
    const { tab, status } = await agent.call('tab_open', { url: sites.page('localhost', page), background: false });
    expect(status).toBe(200);

    const shown = await world.user.page('Shop');
    for (const url of [`${bank}/account`, '/next'])
      await shown.evaluate(
        (rules) => document.body.append(document.createRange().createContextualFragment(rules)),
        speculation('prefetch', url),
      );
    await until('the last prefetch', () => sites.seenBy('localhost/next').length);
    await agent.call('page_snapshot');
    await shown.evaluate(`fetch('${bank}/later', { mode: 'no-cors' }).catch(() => {})`);
    expect(sites.seenBy('127.0.0.1/bank')).toEqual([]);
    expect((await world.user.hands('tabs.get', tab)).url).toContain('Shop');
  });

  test("a prerendered page is no part of the tab's, and takes actions once it shows", async () => {
    const agent = await begin();
    const inner = `<button onclick="this.append(' paid')">Pay</button><iframe src="/prerendered"></iframe>`;
    const next = sites.page('127.0.0.1', inner);
    const url = sites.page('127.0.0.1', `${speculation('prerender', next)}<a href="${next}">Next</a>`);
    const { id: tab } = await world.user.hands('tabs.create', { url });
    await until('the prerendered frame', () => sites.seenBy('127.0.0.1/prerendered').length);
    for (const text of ['Pay', 'Balance'])
      expect((await agent.call('page_count', { tab, target: { text } })).count).toBe(0);

    await agent.call('page_click', { target: { text: 'Next' } });
    expect((await agent.call('page_click', { target: { text: 'Pay' } })).warnings).toEqual([]);
    expect((await agent.call('page_snapshot')).tree).toMatch(/Pay paid.*Balance/s);
    const height = async () => (await world.user.hands('tabs.get', tab)).height;
    const underBar = await height();
    await agent.call('session_end');
    await until("Chrome's bar to go", async () => (await height()) > underBar);
  });
}
