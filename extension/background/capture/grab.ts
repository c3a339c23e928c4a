// Every picture, tile and trail frame comes through `grab`. One attempt goes like this:
//  1. The top document, and each frame in view, is adjusted (content/adjust/): sensitive fields are covered, the caret
//     is hidden, and `hide`, `mask` and `freeze` are applied. A frame that does not answer is covered by its parent.
//  2. Documents that changed confirm that the change has been painted.
//  3. The driver takes the pixels.
//  4. Each document says whether its adjustments held throughout. If not, the pixels are dropped. Only when nothing
//     secret or masked can have shown does a later attempt accept them anyway.
// A document undoes its adjustments when told to, or when its port closes.
import { Mutex } from 'async-mutex';
import { type Adjustments, FOR_TRAIL } from '../../../protocol/calls/capture.ts';
import { debug, timed } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Display, PageConnection } from '../../messages/page-calls.ts';
import type { ImageSpec } from '../driver/driver.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { AdjustedTab } from './adjusted-tab.ts';

const ATTEMPTS = 4;

/** The captures under way, whose adjustments last from grab to grab. Their grabs can overlap, and so take turns. */
const captures = new WeakMap<TabConnection, { tab: AdjustedTab; turns: Mutex }>();

/** How to read the top document just before and after the shot, and what image is wanted of it. */
interface Order<State extends Display> {
  read: (top: PageConnection) => Promise<State>;
  specFor: (before: State) => ImageSpec;
  checks?: CheckTiming;
  /** For a grab that is no part of a capture. */
  adjustments?: Adjustments;
}

/** Lets a question of the caller's travel with the checks that follow a shot, so that it costs no round trip. */
export interface CheckTiming {
  /** The checks wait for this. */
  after?: Promise<void>;
  /** Called as they are sent, for each attempt. */
  onSent: () => void;
}

interface Grabbed<State> {
  image: string;
  before: State;
  after: State;
}

async function grabAdjusted<State extends Display>(
  connection: TabConnection,
  tab: AdjustedTab,
  { read, specFor, checks }: Order<State>,
): Promise<Grabbed<State>> {
  const { driver } = connection;
  const top = await connection.link();
  const check = async (): Promise<State> => (await Promise.all([read(top), connection.enforcePolicy()]))[0];
  let exposed = false;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const [before, shot] = await Promise.all([check(), timed('adjust', tab.beforeShot(attempt === ATTEMPTS))]);
    const painted = await tab.confirmPaint(shot, before);
    const spec = specFor(before);
    // A frame that was drawn as the page scrolled is older than what was adjusted since.
    const fresh = spec.tile && shot.changed ? { ...spec, tile: { ...spec.tile, stillAt: undefined } } : spec;
    const image = painted && (await timed(`screenshot via ${driver.via}`, driver.screenshot(fresh, before)));
    await checks?.after;
    // An answer proves that the pixels are of the same document. A window that was covered gives an old frame.
    const [after, verdict] = await Promise.all([check(), tab.afterShot(shot), checks?.onSent()]);
    const { hidden } = after;
    exposed = !painted || verdict === 'exposed';
    const usable = !exposed && (verdict === 'good' || attempt > 1);
    if (image && usable && !(hidden && driver.via === 'visible')) {
      tab.keep(shot);
      return { image, before, after };
    }
    debug(`grab dropped: ${painted ? verdict : 'not painted'}${hidden ? ', hidden' : ''}`);
  }
  throw exposed
    ? new TabshotError(
        'SCREENSHOT_WITHHELD',
        'A password, card or code field, or something to mask, could not be kept out of the picture: the page overrules its cover, keeps changing it or does not repaint. Try again, or use page_snapshot.',
      )
    : new TabshotError('PAGE_CHANGED', 'The tab kept going in and out of sight. Try again.');
}

const readDisplay = (top: PageConnection): Promise<Display> => top.call('display', null);

/** The viewport in base64: a fresh frame of the connected document, with no blocked site and no secret in it. */
export async function grab(connection: TabConnection, spec: ImageSpec, checks?: CheckTiming): Promise<string> {
  return (await grabWithState(connection, { read: readDisplay, specFor: () => spec, checks })).image;
}

export async function grabForTrail(connection: TabConnection, spec: ImageSpec): Promise<string> {
  return (await grabWithState(connection, { read: readDisplay, specFor: () => spec, adjustments: FOR_TRAIL })).image;
}

/** A grab for a caller that needs more of the page's state, and so saves two round trips. */
export async function grabWithState<State extends Display>(
  connection: TabConnection,
  order: Order<State>,
): Promise<Grabbed<State>> {
  const capture = captures.get(connection);
  if (capture) return capture.turns.runExclusive(() => grabAdjusted(connection, capture.tab, order));
  const tab = new AdjustedTab(connection, order.adjustments);
  try {
    return await grabAdjusted(connection, tab, order);
  } finally {
    await tab.undo();
  }
}

/** Runs a capture whose grabs all have `adjustments`, and adds to its result what came of them. */
export async function withAdjustments<Shot extends { warnings: string[] }>(
  connection: TabConnection,
  adjustments: Adjustments | undefined,
  capture: () => Promise<Shot>,
): Promise<Shot & { masked: number }> {
  const tab = new AdjustedTab(connection, adjustments);
  captures.set(connection, { tab, turns: new Mutex() });
  try {
    await tab.adjustAll();
    const shot = await capture();
    return { ...shot, masked: tab.masked, warnings: [...shot.warnings, ...tab.warnings] };
  } finally {
    captures.delete(connection);
    await tab.undo();
  }
}
