import { TabshotError } from '../../protocol/errors.ts';
import type { Camera } from '../grab/camera.ts';
import type { GrabSpec } from '../grab/grabber.ts';
import type { Report } from '../page/stage.ts';
import type { Requests } from './requests.ts';
import type { Scene } from './scene.ts';
import type { Settler } from './settler.ts';

const ATTEMPTS = 5;

export interface Studio {
  scene: Scene;
  camera: Camera;
  settler: Settler;
  requests: Requests;
}

/** Grabs a settled page, and grabs again if it changed or loaded something meanwhile. The report is from afterwards. */
export async function expose(
  { scene, camera, settler, requests }: Studio,
  first: GrabSpec,
): Promise<{ image: string; report: Report }> {
  const again = { ...first, tile: first.tile && { width: first.tile.width } };
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const image = await camera.grab(attempt === 1 ? first : again);
    const report = await scene.report({ afterFrame: false, mark: true });
    const lost = !image || (report.view.hidden && camera.via === 'visible');
    // A page that never rests gets one more try, not five.
    const busy = attempt === 1 && (report.stirred || requests.open || requests.takeEnded());
    if (!lost && !busy) return { image, report };
    if (report.view.hidden) await camera.wake();
    const settled = await settler.settle();
    if (!lost && !report.stirred && !settled.stirred) return { image, report: settled };
  }
  throw new TabshotError('PAGE_CHANGED', 'The tab kept going in and out of sight. Try again.');
}
