// What becomes of a drag whose page, tab or extension fails midway. faults.test.ts runs these in its browsers.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { until } from '../rig/until.ts';

const groupOf = (pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')[2];

export function interruptedDragCases(world, name) {
  /** Drags a card that follows the pointer, and does `mishap` while the page is stuck in the first move. */
  async function dragWith(mishap) {
    let stuck;
    const hang = world.site.add((_request, response) => (stuck = response));
    const opened = await world.open(`<!doctype html><p id="card">Card</p><p style="margin-top:200px">Bin</p><script>
      var log = [], pressedAt;
      card.onpointerdown = (event) => (pressedAt = event.clientY);
      onpointermove = ({ buttons }) => {
        if (!buttons || log.length) return;
        log.push('moved');
        const wait = new XMLHttpRequest();
        wait.open('GET', '${hang}', false);
        wait.send();
      };
      onpointerup = (event) => log.push(event.clientY === pressedAt ? 'up where it began' : 'up elsewhere')</script>`);
    const page = await opened.page();
    const debugging = name === 'chrome' && (await page.createCDPSession());
    const failing = world.agent.fails('page_drag', { from: { text: 'Card' }, to: { text: 'Bin' } });
    await until('the drag to begin', () => stuck);
    try {
      await mishap({ debugging, failing });
    } finally {
      stuck.end();
    }
    const released = () =>
      expect.poll(() => page.evaluate('log'), { timeout: 20_000 }).toEqual(['moved', 'up where it began']);
    return { error: await failing, released, url: opened.url };
  }

  // A script's drag is let go by the same step as when the background script stops.
  if (name === 'chrome')
    test('a drag whose page stalls is called off', async () => {
      const { error, released } = await dragWith(({ failing }) => failing);
      expect(error).toEqual({ code: 'PAGE_UNRESPONSIVE', message: expect.stringContaining('called off') });
      await released();
    });

  test('a drag whose document goes away is no success', async () => {
    const leaving = '<p onpointermove="event.buttons && frameElement.remove()">Card</p><p>Bin</p>';
    await world.open(`<iframe src="${world.site.add(leaving)}"></iframe>`);
    expect(await world.agent.fails('page_drag', { from: { text: 'Card' }, to: { text: 'Bin' } })).toEqual({
      code: 'PAGE_CHANGED',
      message: expect.stringContaining('called off'),
    });
  });

  test('a drag whose tab crashes says so, as does the next call', async () => {
    const { error, url } = await dragWith(({ debugging }) => {
      if (debugging) return void debugging.send('Page.crash').catch(() => {});
      // The host is in the browser's process group.
      const group = groupOf(world.user.hostPid());
      for (const pid of readdirSync('/proc').filter(Number)) {
        try {
          if (groupOf(pid) === group && readFileSync(`/proc/${pid}/comm`, 'utf8').startsWith('Isolated Web'))
            process.kill(Number(pid), 'SIGKILL');
        } catch {
          // The process has ended meanwhile.
        }
      }
    });
    expect(error).toEqual({ code: 'TAB_CRASHED', message: expect.stringContaining('crashed') });
    expect((await world.agent.fails('page_snapshot')).message).toContain('crashed');
    await world.agent.call('page_navigate', { url });
    expect((await world.agent.call('page_snapshot')).tree).toContain('Card');
  });

  test('a background script that stops during a drag lets the button go', async () => {
    const pid = world.user.hostPid();
    const { error, released } = await dragWith(async ({ failing }) => {
      await world.user.stopBackground();
      await failing;
    });
    expect(error.code).toBe('OUTCOME_UNKNOWN');
    await released();
    await until('a new host', async () => (world.user.hostPid() ?? pid) !== pid && world.agent.call('tab_list'));
  });
}
