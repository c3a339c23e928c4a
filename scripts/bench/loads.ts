// What a large upload and a long list of blocked sites cost, and what tabshot costs a user while it does nothing.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_UPLOAD_MEGABYTES } from '../../protocol/model/upload.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import type { Row } from './costs.ts';
import { livePage } from './live-pages.ts';
import { memoryMb, timed, untilQuiet } from './measure.ts';
import { onDesktop, type Site, type User } from './rig.ts';

const WATCH_MS = 5000;
const like = { target: { selector: '#like' }, look: true };

export const largestUpload = (site: Site, browser: string): Promise<Row[]> =>
  onDesktop(async (desk) => {
    const user = await desk.browser(browser);
    const agent = await desk.agent();
    const path = join(desk.project, 'film.bin');
    writeFileSync(path, randomBytes(MAX_UPLOAD_MEGABYTES * 1e6));
    await agent.call('tab_open', { url: site.add('<input type="file">') });
    await untilQuiet();
    const [ms] = await timed(3, 300, [
      () => agent.call('page_upload', { target: { selector: 'input' }, paths: [path] }),
    ]);
    return [
      [
        `An upload of ${MAX_UPLOAD_MEGABYTES} MB, ${browser}`,
        `${ms} ms, and ${memoryMb(user.hostPid(), 'VmHWM')} MB in the host`,
      ],
    ];
  });

export const manyBlockedHosts = (site: Site, browser: string): Promise<Row[]> =>
  onDesktop(async (desk) => {
    await desk.browser(browser);
    const agent = await desk.agent();
    await agent.call('tab_open', { url: livePage(site, 'Still') });
    await untilQuiet();
    const times: number[] = [];
    for (const length of [0, 10_000]) {
      desk.configure({ blockedHosts: Array.from({ length }, (_, n) => `site-${n}.example`) });
      times.push(...(await timed(7, 700, [() => agent.call('page_click', like)])));
    }
    return [[`Click and see with no blocked hosts and with 10,000, ${browser}`, `${times.join(' and ')} ms`]];
  });

/** The share of one core that Chrome's processes use over a few seconds, of those whose command line has `mark`. */
async function shareOfCore({ driver }: User, mark = ''): Promise<string> {
  const session = await driver.target().createCDPSession();
  async function cpuSeconds(): Promise<number> {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const marked = processInfo.filter(({ id }) => readFileSync(`/proc/${id}/cmdline`, 'utf8').includes(mark));
    return marked.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  }
  const before = await cpuSeconds();
  await sleep(WATCH_MS);
  return `${(((await cpuSeconds()) - before) * (100_000 / WATCH_MS)).toFixed(1)}% of a core`;
}

export const idleCpu = (site: Site): Promise<Row[]> =>
  onDesktop(async (desk) => {
    const user = await desk.browser('chrome');
    const requests = `<script>setInterval(() => fetch('${site.add('')}?' + Math.random()), 5)</script>`;
    await untilQuiet();
    await user.hands('tabs.update', { url: site.add(requests) });
    await sleep(WATCH_MS);
    const unused = await shareOfCore(user, '--extension-process');
    await user.hands('tabs.update', { url: site.add('') });
    const agent = await desk.agent();
    await agent.call('tab_open', { url: livePage(site, 'An animated canvas') });
    await agent.call('page_click', like);
    await sleep(WATCH_MS);
    return [
      ['The extension with no agent, while a page makes 200 requests a second', unused],
      ['All of Chrome, 5 s after an action in a tab behind with an animated canvas', await shareOfCore(user)],
    ];
  });
