import { expect, onTestFinished, test } from 'vitest';
import { APP_FOLDER } from '../../rig/vite-app.ts';

export function viteAppCases(world, apps) {
  const { call, click } = world;
  const inspect = (text) => call('page_inspect', { target: { text } });
  const ruleOf = ({ styles }, property) => styles.find(({ properties }) => property in properties);
  const file = (place) => `${APP_FOLDER}/src/${place}`;
  async function open(url, text) {
    const { tab } = await call('tab_open', { url });
    onTestFinished(() => call('tab_close', { tab }));
    await call('page_wait', { target: { text }, timeoutMs: 50_000 });
  }

  test('each of its seven faults has its cause named', async () => {
    await open(apps.plain.origin, 'Paid');
    const colour = await inspect('Paid');
    expect(ruleOf(colour, 'color')).toEqual({
      selector: 'main section .price',
      source: file('legacy.css:6'),
      properties: { color: 'rgb(204, 0, 0), from var(--alert)' },
    });
    expect(colour.component).toEqual({ name: 'App', source: '/src/App.jsx:29' });
    expect(JSON.stringify(colour).length).toBeLessThan(2000);
    expect(ruleOf(await inspect('Export'), 'top')).toMatchObject({
      source: file('orders.css:16'),
      properties: { top: '3px' },
    });

    expect((await call('page_requests')).requests.at(-1).responseStart).toContain('"total_revenue":18250.5');
    expect((await call('page_evaluate', { script: 'JSON.parse(localStorage.prefs)' })).value).toEqual({
      version: 1,
      currency: 'GBP',
    });

    await click({ text: 'Save' });
    expect((await call('page_requests')).requests.at(-1)).toMatchObject({
      method: 'POST',
      status: 422,
      requestStart: expect.stringContaining('postalCode'),
      responseStart: expect.stringContaining('"field":"postal_code"'),
    });

    await click({ text: 'Account' });
    const [covered] = (await inspect('Profile')).problems;
    for (const part of ['covered by aside.banner', file('index.css:19'), 'only inside header.top', file('index.css:4')])
      expect(covered).toContain(part);

    // The user's own Firefox cannot emulate a phone, so the page is made as narrow as one.
    await call('page_evaluate', { script: "root.style.width = '375px'" });
    expect((await inspect('PAYOUT')).problems[0]).toContain(
      `white-space: nowrap (.reference, ${file('orders.css:6')})`,
    );
  });

  test("the console has times, nested data, and the lines of the user's own files", async () => {
    const began = Date.now();
    await open(apps.plain.origin, 'Paid');
    const { errors } = await click({ text: 'Export' });
    expect(errors).toMatchObject([{ url: `${apps.plain.origin}/src/App.jsx`, line: 16 }]);
    await click({ text: 'Save' });
    const { entries } = await call('page_console', { level: 'warning' });
    expect(entries[0].text).toMatch(
      /at exportOrders \(\S+\/src\/App.jsx:16:\d+\)\n +at onClick \(\S+\/src\/App.jsx:32:/,
    );
    const warning = entries.find(({ level }) => level === 'warning');
    expect(warning).toMatchObject({
      text: 'Not saved {request: {address: {fields: [{name: "postalCode"}]}}}',
      line: 9,
    });
    const times = [began, ...entries.map(({ time }) => Date.parse(time)), Date.now()];
    expect(times).toEqual(times.toSorted());
  });

  test.each(['plain', 'mapped'])(
    "Tailwind, CSS modules, Vue and Svelte lead to the user's files with %s CSS",
    async (kind) => {
      await open(apps[kind].origin, 'Paid');
      const [heading, revenue] = [await inspect('Order 1042'), await inspect('Revenue')];
      expect(ruleOf(heading, 'font-weight')).toMatchObject({ selector: '.font-bold', source: file('index.css') });
      expect([ruleOf(revenue, 'font-size').source, revenue.component]).toEqual([
        file('App.module.css:2'),
        { name: 'Revenue', source: '/src/App.jsx:12' },
      ]);
      await call('page_navigate', { url: `${apps[kind].origin}/widgets.html` });
      await call('page_wait', { target: { text: 'stars' }, timeoutMs: 50_000 });
      const [vue, svelte] = [await inspect('items'), await inspect('stars')];
      expect([ruleOf(vue, 'color').source, vue.component]).toEqual([
        file('Basket.vue:10'),
        { name: 'Basket', source: file('Basket.vue') },
      ]);
      expect([ruleOf(svelte, 'color').source, svelte.component]).toEqual([
        file('Rating.svelte:8'),
        { name: 'Rating', source: expect.stringMatching(/src\/Rating.svelte:5$/) },
      ]);
    },
  );
}
