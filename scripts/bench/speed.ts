import { timed } from './measure.ts';
import type { Timing } from './peers.ts';
import { type Agent, onDesktop } from './rig.ts';

/** The pauses leave Chrome's quota free at the start of each call. The peers get the same. */
async function timeTab(agent: Agent, name: string, url: string, background: boolean): Promise<Timing> {
  const { tab } = await agent.call('tab_open', { url, background });
  const timing = {
    name,
    viewport: await timed(15, 550, () => agent.call('page_screenshot')),
    page: await timed(7, 1100, () => agent.call('page_screenshot', { fullPage: true })),
  };
  await agent.call('tab_close', { tab });
  return timing;
}

export const timeChrome = (url: string): Promise<Timing[]> =>
  onDesktop(async (desk) => {
    await desk.browser('chrome');
    const agent = await desk.agent();
    const direct = await timeTab(agent, 'Chrome in front, direct', url, false);
    const behind = await timeTab(agent, 'Chrome behind', url, true);
    desk.configure({ foregroundCapture: 'debugger' });
    return [direct, behind, await timeTab(agent, 'Chrome in front, debugger', url, false)];
  });

export const timeFirefox = (url: string): Promise<Timing[]> =>
  onDesktop(async (desk) => {
    await desk.browser('firefox', { size: [1280, 910] });
    const agent = await desk.agent();
    return [await timeTab(agent, 'Firefox in front', url, false), await timeTab(agent, 'Firefox behind', url, true)];
  });
