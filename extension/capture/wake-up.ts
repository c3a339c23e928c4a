import browser from 'webextension-polyfill';
import { inject } from '../frames/page-link.ts';
import type { Visit } from '../frames/visit.ts';
import type { Camera } from '../grab/camera.ts';
import type { Glance } from '../page/glance.ts';
import { Requests } from './requests.ts';
import { Settler } from './settler.ts';
import { WARNINGS } from './warnings.ts';

async function catchUp(visit: Visit, camera: Camera, warnings: Set<string>): Promise<void> {
  const { tab, signal } = visit;
  if (import.meta.env.FIREFOX && (await browser.windows.get(tab.windowId)).state === 'minimized') return;
  const link = await visit.link();
  const requests = new Requests(tab.id);
  try {
    await inject(tab.id, 0, '/clock.js', 'MAIN').catch(() => {});
    await link.call('catchUp', null, { ms: 9000 });
    const scene = {
      report: (options: { afterFrame: boolean }) => link.call('catchUpReport', options),
      nudge: async () => {},
      giveUp: () => link.call('giveUp', null),
    };
    // The capture that follows warns of the images and fonts that it lacks.
    const met = new Set<string>();
    await new Settler({ scene, camera, requests, warnings: met, signal }, true).settle();
    for (const warning of [WARNINGS.loading, WARNINGS.slowScripts]) if (met.has(warning)) warnings.add(warning);
    await link.call('caughtUp', null);
  } finally {
    requests.stop();
  }
}

/** Makes a hidden page render, and the first time at each place waits for what that sets off. Gives its state. */
export async function wakeUp(visit: Visit, camera: Camera, warnings = new Set<string>()): Promise<Glance> {
  const link = await visit.link();
  const glance = await link.call('glance', null);
  if (glance.behind && glance.hidden) {
    await catchUp(visit, camera, warnings);
    return link.call('glance', null);
  }
  // Firefox draws a hidden page without being woken.
  if (glance.hidden && !import.meta.env.FIREFOX) await camera.wake();
  return glance;
}
