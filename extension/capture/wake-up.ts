import browser from 'webextension-polyfill';
import { inject } from '../frames/page-link.ts';
import { type Visit, visit } from '../frames/visit.ts';
import { Camera } from '../grab/camera.ts';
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

/**
 * The same for a call that reads the page and takes no picture, for `ms` at most. With `anyway`, also where the page
 * has caught up before. It never fails: what is wrong with the tab, the call finds out for itself.
 */
export async function letRender(
  tab: number,
  { ms, signal, anyway = false }: { ms: number; signal: AbortSignal; anyway?: boolean },
): Promise<void> {
  await visit(tab, AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(ms))]), async (current) => {
    const { hidden, behind } = await (await current.link()).call('glance', null);
    if (!hidden || !(behind || anyway)) return;
    await Camera.use(current, { preferDebugger: true, transparent: false }, (camera) =>
      catchUp(current, camera, new Set()),
    );
  }).catch(() => {});
}
