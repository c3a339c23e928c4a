// What the CLI, the host's memory, a longer page and recording cost.
import { sleep } from '../../protocol/rpc/waiting.ts';
import { article } from './article.ts';
import { median, memoryMb, timed, untilQuiet } from './measure.ts';
import { type Agent, onDesktop, type Site } from './rig.ts';

const IDLE_MS = 5000;

export type Row = [what: string, measured: string, target: string];

export const cliAndGrowth = (site: Site): Promise<Row[]> =>
  onDesktop(async (desk) => {
    await desk.browser('chrome');
    const agent = await desk.agent();
    const { tab } = await agent.call('tab_open', { url: site.add(article(10)), background: false });
    await untilQuiet();
    const [direct = NaN, command = NaN] = await timed(21, 550, [
      () => agent.call('page_screenshot', { save: true }),
      () => desk.cli(['capture', '--tab', `${tab}`]),
    ]);
    const rows: Row[] = [['`tabshot capture`, over the same capture by MCP', `${command - direct} ms`, '150 ms']];
    for (const screens of [12, 24, 48]) {
      await agent.call('tab_open', { url: site.add(article(screens)) });
      const [ms = NaN] = await timed(3, 500, [() => agent.call('page_screenshot', { fullPage: true })]);
      rows.push([
        `${screens} screens, Chrome behind`,
        `${ms} ms, ${Math.round(ms / screens)} a screen`,
        'no rise a screen',
      ]);
    }
    return rows;
  });

export const hostMemory = (site: Site): Promise<Row[]> =>
  onDesktop(async (desk) => {
    const user = await desk.browser('chrome', { dpr: 2 });
    const agent = await desk.agent();
    const pid = user.hostPid();
    const fresh = memoryMb(pid, 'VmRSS');
    // In front, Chrome gives every tile at full density, which is the most that the host has to take in.
    await agent.call('tab_open', { url: site.add(article(48)), background: false });
    await agent.call('page_screenshot', { fullPage: true });
    const peak = memoryMb(pid, 'VmHWM');
    await agent.call('page_click', { target: { selector: '#like' } });
    await sleep(IDLE_MS);
    return [
      ['The host when started', `${fresh} MB`, '100 MB'],
      ['Its peak for 48 tiles at display scale 2', `${peak} MB`, '400 MB'],
      ['The host idle after that and a recorded click', `${memoryMb(pid, 'VmRSS')} MB`, '100 MB'],
    ];
  });

/** The time from the call until the page has the click. It reports its clock at that moment by a request. */
async function untilClicked(agent: Agent, heard: number[]): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 11; round++) {
    await sleep(1100);
    const began = Date.now();
    await agent.call('page_click', { target: { selector: '#like' } });
    times.push((heard.pop() ?? NaN) - began);
  }
  return median(times.slice(2));
}

export const recordingDelay = (site: Site, browser: string): Promise<Row[]> =>
  onDesktop(async (desk) => {
    await desk.browser(browser);
    const agent = await desk.agent();
    const heard: number[] = [];
    const ear = site.add(({ url }, response) => {
      heard.push(Number(url?.split('?')[1]));
      response.end();
    });
    const url = site.add(`${article(10)}<script>like.onclick = () => fetch('${ear}?' + Date.now())</script>`);
    await untilQuiet();
    const rows: Row[] = [];
    for (const background of [false, true]) {
      await agent.call('tab_open', { url, background });
      desk.configure({ audit: { enabled: false } });
      const bare = await untilClicked(agent, heard);
      desk.configure();
      const place = `${browser === 'chrome' ? 'Chrome' : 'Firefox'} ${background ? 'behind' : 'in front'}`;
      rows.push([`Recording, before a click: ${place}`, `${(await untilClicked(agent, heard)) - bare} ms`, '100 ms']);
    }
    return rows;
  });
