// Pages that never rest, against a still one: opening them, and the steps that follow.
import { sleep } from '../../protocol/rpc/waiting.ts';
import { checkLamp } from './check.ts';
import { LIVE_PAGES, livePage } from './live-pages.ts';
import { median, printTable, untilQuiet } from './measure.ts';
import { type Agent, type Answer, onDesktop, type Site } from './rig.ts';

/** The median time of opening a page, and of each later step. */
async function timePage(agent: Agent, url: string, pauseMs: number, runs: number): Promise<number[]> {
  async function time(tool: string, args: object, lamp: number): Promise<number> {
    const began = performance.now();
    const { image, warnings }: Answer = await agent.call(tool, args);
    const ms = performance.now() - began;
    if (warnings.length > 0) console.log(`${tool} warns: ${warnings.join(' ')}`);
    await Promise.all([checkLamp(image, lamp), sleep(pauseMs)]);
    return ms;
  }
  const opening = await time('tab_open', { url, look: true }, 0);
  const later: number[][] = [[], [], []];
  for (let round = 1; round <= runs; round++) {
    later[0]?.push(await time('page_click', { target: { selector: '#like' }, look: true }, round));
    later[1]?.push(await time('page_fill', { target: { selector: '#note' }, text: `${round}`, look: true }, round));
    later[2]?.push(await time('page_screenshot', {}, round));
  }
  await agent.call('tab_close');
  return [[opening], ...later].map(median);
}

export const benchLivePages = (site: Site, browser: string, pauseMs: number, runs = 3): Promise<void> =>
  onDesktop(async (desk) => {
    await desk.browser(browser);
    const agent = await desk.agent();
    await agent.call('tab_open', { url: livePage(site, 'Still'), look: true });
    await untilQuiet();
    const rows: (string | number)[][] = [];
    for (const name of LIVE_PAGES) rows.push([name, ...(await timePage(agent, livePage(site, name), pauseMs, runs))]);
    const title = `${browser === 'chrome' ? 'Chrome' : 'Firefox'} behind, ${pauseMs / 1000} s apart`;
    printTable([title, 'Open and see', 'Click and see', 'Fill and see', 'See'], rows);
  });
