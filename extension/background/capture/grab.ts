// Every picture, tile and trail frame comes through `grab`. Unless the last picture still holds (last-picture.ts), one
// attempt goes like this:
//  1. The top document, and each frame in view, is adjusted (content/adjust/): sensitive fields are covered, the caret
//     is hidden, and `hide`, `mask` and `freeze` are applied. A frame that does not answer is covered by its parent.
//  2. Documents that changed confirm that the change has been painted.
//  3. The driver takes the pixels.
//  4. Each document says whether its adjustments held throughout. If not, the pixels are dropped. Only when nothing
//     secret or masked can have shown does a later attempt accept them anyway.
// A document undoes its adjustments when told to, or when the job closes it.
import { debug, timed } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Screen } from '../../messages/adjust-calls.ts';
import type { ImageSpec } from '../tab/driver.ts';
import type { AdjustedTab } from './adjusted-tab.ts';
import { pictureThatHolds } from './last-picture.ts';

const ATTEMPTS = 4;

/** Lets a question of the caller's travel with the checks that follow a shot, so that it costs no round trip. */
export interface CheckTiming {
  /** The checks wait for this. */
  after?: Promise<void>;
  /** Called as they are sent, for each attempt. */
  onSent: () => void;
}

interface Grabbed {
  /** In base64. */
  image: string;
  before: Screen;
  after: Screen;
}

interface GrabOptions {
  checks?: CheckTiming;
  /** The picture is only for the trail. */
  isFrame?: boolean;
}

async function grabNow(
  tab: AdjustedTab,
  specFor: (screen: Screen) => ImageSpec,
  { checks, isFrame = false }: GrabOptions,
): Promise<Grabbed> {
  const { job, forTrail } = tab;
  const { driver, policy } = job;
  const isPlain = !tab.isAltered && !checks;
  const last = isPlain && (await pictureThatHolds(job, ({ screen }) => ({ spec: specFor(screen), forTrail, isFrame })));
  if (last) return { image: last.image, before: last.screen, after: last.screen };
  job.tab.lastPicture = undefined;
  const at = Date.now();
  let exposed = false;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const [shot] = await Promise.all([timed('adjust', tab.beforeShot(attempt === ATTEMPTS)), job.enforcePolicy()]);
    const { screen: before } = shot;
    const painted = await tab.confirmPaint(shot);
    const spec = specFor(before);
    // A frame that was drawn as the page scrolled is older than what was adjusted since.
    const fresh = spec.tile && shot.changed ? { ...spec, tile: { ...spec.tile, stillAt: undefined } } : spec;
    const image = painted && (await timed(`screenshot via ${driver.via}`, driver.screenshot(fresh, before)));
    await checks?.after;
    // An answer proves that the pixels are of the same document. A window that was covered gives an old frame.
    const [{ verdict, screen: after }] = await Promise.all([
      tab.afterShot(shot),
      job.enforcePolicy(),
      checks?.onSent(),
    ]);
    exposed = !painted || verdict === 'exposed';
    const usable = !exposed && (verdict === 'good' || attempt > 1);
    if (image && usable && !(after.hidden && driver.via === 'visible')) {
      tab.keep(shot);
      const frameIds = shot.documents.map(({ document }) => document.frameId);
      const hasCovers = shot.coveredFields.length > 0 || shot.coversFrame === true || tab.hidesKeys;
      if (isPlain && verdict === 'good')
        job.tab.lastPicture = {
          image,
          at,
          spec,
          screen: after,
          frameIds,
          policy,
          forTrail,
          hasCovers,
          wasAdjusted: shot.changed,
        };
      return { image, before, after };
    }
    debug(`grab dropped: ${painted ? verdict : 'not painted'}${after.hidden ? ', hidden' : ''}`);
  }
  throw exposed
    ? new TabshotError(
        'SCREENSHOT_WITHHELD',
        'A password, card or code field, or something to mask, could not be kept out of the picture: the page overrules its cover, keeps changing it or does not repaint. Try again, or use page_snapshot.',
      )
    : new TabshotError('PAGE_CHANGED', 'The tab kept going in and out of sight. Try again.');
}

/** The viewport: a fresh frame of the job's document, with no blocked site and no secret in it. */
export const grab = (
  tab: AdjustedTab,
  specFor: (screen: Screen) => ImageSpec,
  options: GrabOptions = {},
): Promise<Grabbed> => tab.turns.runExclusive(() => grabNow(tab, specFor, options));
