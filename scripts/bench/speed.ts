import { printTable, timed, untilQuiet } from './measure.ts';
import { type Contestant, type Entrant, peerEntrants } from './peers.ts';
import { type Desk, desktop } from './rig.ts';

/** With nine taking turns, Chrome's quota is free at the start of each call. */
const PAUSE_MS = 200;
/** Windows whose viewport is about the peers' 1280×800. */
const WINDOWS = { chrome: [1280, 940], firefox: [1280, 885] } satisfies Record<string, [number, number]>;

function tabshot(name: string, browser: keyof typeof WINDOWS, background: boolean, config?: object): Entrant {
  return async (desk, url) => {
    await desk.browser(browser, { size: WINDOWS[browser] });
    desk.configure(config);
    const agent = await desk.agent();
    await agent.call('tab_open', { url, background });
    return { name, shoot: (fullPage) => agent.call('page_screenshot', { fullPage }) };
  };
}

const ENTRANTS = [
  ...peerEntrants,
  tabshot('Chrome in front, direct', 'chrome', false),
  tabshot('Chrome in front, debugger', 'chrome', false, { foregroundCapture: 'debugger' }),
  tabshot('Chrome behind', 'chrome', true),
  tabshot('Firefox in front', 'firefox', false),
  tabshot('Firefox behind', 'firefox', true),
];

async function race(field: Contestant[], rounds: number, fullPage: boolean): Promise<string[]> {
  const times = await timed(
    rounds,
    PAUSE_MS,
    field.map(
      ({ shoot }) =>
        () =>
          shoot(fullPage),
    ),
  );
  const best = Math.min(...times.slice(0, peerEntrants.length));
  return times.map((ms) => `${ms} ms (${(ms / best).toFixed(2)})`);
}

/** Times tabshot and its peers on one page, each on a desktop of its own. */
export async function compareSpeed(url: string): Promise<void> {
  const desks: Desk[] = [];
  try {
    const field: Contestant[] = [];
    for (const enter of ENTRANTS) {
      const desk = await desktop();
      desks.push(desk);
      field.push(await enter(desk, url));
    }
    await untilQuiet();
    const [viewports, pages] = [await race(field, 41, false), await race(field, 9, true)];
    printTable(
      ['', 'Viewport', 'Ten screens'],
      field.map(({ name }, index) => [name, viewports[index] ?? '', pages[index] ?? '']),
    );
  } finally {
    for (const desk of desks) await desk.close();
  }
}
