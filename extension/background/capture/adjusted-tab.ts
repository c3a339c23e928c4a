import type { Adjustments } from '../../../protocol/calls/capture.ts';
import { isEmpty, type Rect } from '../../../protocol/model/geometry.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import {
  type AdjustSpec,
  type AfterShot,
  type FrameInView,
  keepsSecrets,
  type PaintNeed,
} from '../../messages/adjust-calls.ts';
import type { Display, PageConnection } from '../../messages/page-calls.ts';
import { driver } from '../current-driver.ts';
import type { FrameInfo } from '../tabs/frames.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';

const TOP_MS = 9000;
const FRAME_MS = 2000;
/** How long a paint is waited for when no secret depends on it. */
const WANTED_PAINT_MS = 400;
const UNDO_MS = 1000;

const FRAME_COVERED =
  'A frame is grey in the picture, as it did not answer or kept changing, and could hold a password or card field.';

interface AdjustedDocument {
  link: PageConnection;
  /** The ref of its frame's element. */
  owner?: string;
  paint: PaintNeed;
  unpainted?: boolean;
}

/** What one attempt at a grab rests on. */
export interface Shot {
  documents: AdjustedDocument[];
  /** Whether it differs from what the page drew by itself. */
  changed: boolean;
  /** For the documents with an uncovered frame in view that has no web page: the ids of their other frames. */
  vacant: Map<number, number[]>;
  coveredFields: string[];
  coversFailedFrame: boolean;
}

/** Refusals hold for the whole call. Any other failure of a frame is that frame's alone. */
function frameFailed(error: unknown): undefined {
  if (hasCode(error, 'INVALID_INPUT') || hasCode(error, 'SELECTOR_REFUSED')) throw error;
  return ignoring('the frame counts as not adjusted')(error);
}

/** The adjustments in all the documents of a tab, for one capture or one trail frame. */
export class AdjustedTab {
  readonly #spec: AdjustSpec;
  readonly #touched = new Set<PageConnection>();
  readonly #owners = new WeakMap<PageConnection, string>();
  /** The refs of the frames that got through their latest shot. */
  readonly #steady = new Set<string | undefined>();
  readonly #matched = new Set<string>();
  readonly #coveredFields = new Set<string>();
  /** The connection knows of all frames once they have been listed. */
  readonly #framesListed: Promise<unknown>;
  #coveredFrame = false;
  #changed = false;

  constructor(
    private readonly connection: TabConnection,
    adjustments: Adjustments = { hide: [], mask: [], freeze: false },
  ) {
    const { hideSensitive, blockedHosts } = connection.policy;
    this.#spec = { ...adjustments, hideSensitive, blockedHosts };
    this.#framesListed = connection.frames().catch(ignoring('the tab has closed, and the shot fails with it'));
  }

  get masked(): number {
    return this.#coveredFields.size;
  }

  get warnings(): string[] {
    const unmatched = (['hide', 'mask'] as const).flatMap((argument) =>
      this.#spec[argument]
        .filter((selector) => !this.#matched.has(selector))
        .map((selector) => `Nothing matches ${JSON.stringify(selector)} in ${argument}.`),
    );
    return [...unmatched, ...(this.#coveredFrame ? [FRAME_COVERED] : [])];
  }

  /** Applies what the caller asked for in every frame, before the page is waited for and measured. */
  async adjustAll(): Promise<void> {
    const { hide, mask, freeze } = this.#spec;
    if (!hide.length && !mask.length && !freeze) return;
    this.#changed = true;
    const adjusting = (await this.connection.allLinks()).map((link) => {
      this.#touched.add(link);
      const matched = link.call('adjust', this.#spec, { ms: link.frameId ? FRAME_MS : TOP_MS });
      return link.frameId ? matched.catch(frameFailed) : matched;
    });
    for (const matched of await timed('adjust all frames', Promise.all(adjusting))) this.#noteMatched(matched);
  }

  /** With `onlySteady`, a frame that is new or has spoilt the last shot is covered, and gets no other chance. */
  async beforeShot(onlySteady: boolean): Promise<Shot> {
    const shot: Shot = {
      documents: [],
      changed: false,
      vacant: new Map(),
      coveredFields: [],
      coversFailedFrame: false,
    };
    const [top] = await Promise.all([this.connection.link(), this.#framesListed]);
    await this.#adjust(shot, onlySteady, top);
    shot.changed = shot.documents.length > 1 || shot.documents.some(({ paint }) => paint !== 'none');
    this.#changed ||= shot.changed;
    return shot;
  }

  /** False if the screen may still show a secret. A screenshot does not make Chrome draw another site's frame. */
  async confirmPaint({ documents }: Shot, { hidden }: Display): Promise<boolean> {
    // The driver sees to it that the top document's pixels are recent, which is enough where no secret is at stake.
    const due = documents.filter(({ link, paint }) => paint === 'required' || (paint === 'wanted' && link.frameId));
    if (driver.drawsOnRequest || due.length === 0) return true;
    if (hidden) await this.connection.driver.render();
    const confirming = due.map(async (document) => {
      const confirmed = document.link.call('confirmPaint', null).catch(ignoring('it counts as not painted'));
      if (document.paint === 'wanted') return within(WANTED_PAINT_MS, confirmed).then(() => true);
      document.unpainted = !(await confirmed);
      return !document.unpainted;
    });
    return (await timed('paint of the adjustments', Promise.all(confirming))).every(Boolean);
  }

  async afterShot(shot: Shot): Promise<AfterShot['verdict']> {
    const unknown = keepsSecrets(this.#spec) ? 'exposed' : 'outdated';
    this.#steady.clear();
    const asked = shot.documents.map(async ({ link, owner, unpainted }) => {
      const asking = link.call('afterShot', [...this.connection.frameIds], { ms: link.frameId ? FRAME_MS : TOP_MS });
      const after = await (link.frameId ? asking.catch(frameFailed) : asking);
      this.#noteMatched(after?.matched);
      shot.coveredFields.push(...(after?.covered ?? []));
      if (after && !unpainted && after.verdict !== 'exposed') this.#steady.add(owner);
      return after?.verdict ?? unknown;
    });
    const stillVacant = [...shot.vacant].map(async ([parent, before]) => {
      const now = await this.#webPagesAmong(await this.#childrenOf(parent));
      return now.every((frameId) => before.includes(frameId)) ? 'good' : unknown;
    });
    const verdicts = await Promise.all([...asked, ...stillVacant]);
    return (['exposed', 'outdated'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'good';
  }

  /** Counts a shot as a part of the picture. */
  keep({ coveredFields, coversFailedFrame }: Shot): void {
    for (const ref of coveredFields) this.#coveredFields.add(ref);
    this.#coveredFrame ||= coversFailedFrame;
  }

  async undo(): Promise<void> {
    const undoing = [...this.#touched].map((link) =>
      link.call('undoAdjustments', null, { ms: UNDO_MS }).catch(ignoring('the closing of the port undoes them')),
    );
    // Calls keep their order, so a plain capture need not wait for this one.
    if (this.#changed) await Promise.all(undoing);
  }

  #noteMatched(selectors: string[] = []): void {
    for (const selector of selectors) this.#matched.add(selector);
  }

  async #childrenOf(parent: number): Promise<FrameInfo[]> {
    return (await this.connection.frames()).filter(({ parentFrameId }) => parentFrameId === parent);
  }

  /** The ids of the frames that show neither an error page nor another page of the browser's own. */
  async #webPagesAmong(frames: FrameInfo[]): Promise<number[]> {
    const judging = frames.map(async ({ frameId, url, errorOccurred, withheld }) => {
      if (errorOccurred || !/^(http|about|blob|data)/.test(url)) return [];
      if (errorOccurred === false || withheld) return [frameId];
      // Firefox lists its error pages and its PDF viewer as web pages, but lets no extension in.
      const refusal = await this.connection.currentFrame(frameId).catch((error: unknown) => error);
      return hasCode(refusal, 'CAPTURE_UNSUPPORTED') ? [] : [frameId];
    });
    return (await Promise.all(judging)).flat();
  }

  async #adjust(shot: Shot, onlySteady: boolean, link: PageConnection, window?: Rect): Promise<true> {
    this.#touched.add(link);
    const ms = link.frameId ? FRAME_MS : TOP_MS;
    const frameIds = [...this.connection.frameIds];
    const { paint, frames } = await link.call('beforeShot', { spec: this.#spec, window, frameIds }, { ms });
    // Chrome paints no frame that is wholly cut off.
    const own = { link, owner: this.#owners.get(link), paint: window && isEmpty(window) ? 'none' : paint } as const;
    const covered = frames.length ? await this.#adjustFrames(shot, onlySteady, link, frames) : 0;
    shot.documents.push(covered ? { ...own, paint: 'required' } : own);
    return true;
  }

  /** Adjusts the frames in view in one document, has the others covered, and gives how many those are. */
  async #adjustFrames(shot: Shot, onlySteady: boolean, link: PageConnection, frames: FrameInView[]): Promise<number> {
    const children = await this.#childrenOf(link.frameId);
    const allowed = children.filter(({ withheld }) => !withheld);
    const left = new Map(frames.map((frame) => [frame.ref, frame]));
    const linked = await this.#linkChildren(link, allowed, frames);
    let failed = onlySteady;
    const adjusting = linked.map(async (child) => {
      const owner = this.#owners.get(child);
      const frame = owner === undefined ? undefined : left.get(owner);
      if (owner !== undefined && !frame) return;
      const trusted = !onlySteady || (frame && this.#steady.has(owner));
      const adjusted = trusted && (await this.#adjust(shot, onlySteady, child, frame?.window).catch(frameFailed));
      if (!adjusted) failed = true;
      else if (frame) left.delete(frame.ref);
    });
    await Promise.all(adjusting);

    if (left.size === 0) return 0;
    const known = linked.map(({ frameId }) => frameId);
    failed ||= (await this.#webPagesAmong(allowed.filter(({ frameId }) => !known.includes(frameId)))).length > 0;
    const suspect = failed || children.some(({ withheld }) => withheld);
    if (!suspect) shot.vacant.set(link.frameId, known);
    const covered = await link.call('coverFrames', { refs: [...left.keys()], suspect });
    // Frames that the site rules withhold have a warning of their own.
    shot.coversFailedFrame ||= covered > 0 && (failed || !suspect);
    return covered;
  }

  /** Stops waiting once every frame in view is found, so that a stuck one elsewhere on the page costs nothing. */
  async #linkChildren(parent: PageConnection, children: FrameInfo[], inView: FrameInView[]): Promise<PageConnection[]> {
    const linked: PageConnection[] = [];
    const allFound = Promise.withResolvers<void>();
    const linking = children.map(async ({ frameId }) => {
      const link = await this.connection.currentFrame(frameId);
      const owner = this.#owners.get(link) ?? (await driver.frameOwner(parent, link));
      if (owner) this.#owners.set(link, owner);
      linked.push(link);
      if (inView.every(({ ref }) => linked.some((one) => this.#owners.get(one) === ref))) allFound.resolve();
    });
    await Promise.race([allFound.promise, Promise.all(linking.map((one) => one.catch(frameFailed)))]);
    return [...linked];
  }
}
