import { Mutex } from 'async-mutex';
import type { Adjustments } from '../../../protocol/calls/capture.ts';
import { isEmpty, type Rect } from '../../../protocol/model/geometry.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { Screen } from '../../messages/adjust-calls.ts';
import {
  type AdjustSpec,
  type AfterShot,
  type FrameInView,
  keepsSecrets,
  type PaintNeed,
} from '../../messages/adjust-calls.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { SIDE_ANSWER_MS, WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import { driver } from '../current-driver.ts';
import { allDocuments, type OpenedFrame, openFrames } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import type { FrameInfo } from '../tab/frames.ts';

/** How long a paint is waited for when no secret depends on it. */
const WANTED_PAINT_MS = 400;

const limitFor = ({ frameId }: PageDocument): { ms: number } => ({ ms: frameId ? SIDE_ANSWER_MS : WHOLE_PAGE_MS });

const FRAME_COVERED =
  'A frame is grey in the picture, as it did not answer or kept changing, and could hold a password or card field.';

interface AdjustedDocument {
  document: PageDocument;
  /** The ref of its frame's element. */
  owner?: string;
  paint: PaintNeed;
  unpainted?: boolean;
}

/** What one attempt at a grab rests on. */
interface ShotUnderWay {
  documents: AdjustedDocument[];
  /** Whether it differs from what the page drew by itself. */
  changed: boolean;
  /** For the documents with an uncovered frame in view that has no web page: the ids of their other frames. */
  vacant: Map<number, number[]>;
  coveredFields: string[];
  coversFailedFrame: boolean;
  coversFrame?: boolean;
}

export type Shot = ShotUnderWay & { screen: Screen };

/** Refusals hold for the whole call. Any other failure of a frame is that frame's alone. */
function frameFailed(error: unknown): undefined {
  if (hasCode(error, 'INVALID_INPUT') || hasCode(error, 'SELECTOR_REFUSED')) throw error;
  return ignoring('the frame counts as not adjusted')(error);
}

/** The adjustments in all the documents of a tab, for one capture or one trail frame. */
export class AdjustedTab {
  /** The grabs of one capture can overlap, and so take turns. */
  readonly turns = new Mutex();
  /** Whether a picture has lost a key that the page shows, as only one for the trail does. */
  hidesKeys = false;
  /** Whether the page differs from what it drew by itself. */
  hasChanged = false;
  readonly #spec: AdjustSpec;
  readonly #touched = new Set<PageDocument>();
  /** The refs of the frames that got through their latest shot. */
  readonly #steady = new Set<string | undefined>();
  readonly #matched = new Set<string>();
  readonly #coveredFields = new Set<string>();
  /** The tab knows of all frames once they have been listed. */
  readonly #framesListed: Promise<unknown>;
  #coveredFrame = false;

  constructor(
    readonly job: Job,
    adjustments: Adjustments = { hide: [], mask: [], freeze: false },
  ) {
    const { hideSensitive, blockedHosts } = job.policy;
    this.#spec = { ...adjustments, hideSensitive, blockedHosts };
    this.#framesListed = job.frames().catch(ignoring('the tab has closed, and the shot fails with it'));
  }

  get forTrail(): boolean {
    return this.#spec.forTrail === true;
  }

  /** Whether the caller has asked for the page to look other than it does. */
  get isAltered(): boolean {
    const { hide, mask, freeze } = this.#spec;
    return hide.length > 0 || mask.length > 0 || freeze;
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
    if (!this.isAltered) return;
    this.hasChanged = true;
    const adjusting = (await allDocuments(this.job)).map((document) => {
      this.#touched.add(document);
      const matched = document.call('adjust', this.#spec, limitFor(document));
      return document.frameId ? matched.catch(frameFailed) : matched;
    });
    for (const matched of await timed('adjust all frames', Promise.all(adjusting))) this.#noteMatched(matched);
  }

  /** With `onlySteady`, a frame that is new or has spoilt the last shot is covered, and gets no other chance. */
  async beforeShot(onlySteady: boolean): Promise<Shot> {
    const shot: ShotUnderWay = {
      documents: [],
      changed: false,
      vacant: new Map(),
      coveredFields: [],
      coversFailedFrame: false,
    };
    const [top] = await Promise.all([this.job.document(), this.#framesListed]);
    const screen = await this.#adjust(shot, onlySteady, { document: top });
    shot.changed = shot.documents.length > 1 || shot.documents.some(({ paint }) => paint !== 'none');
    this.hasChanged ||= shot.changed;
    return { ...shot, screen };
  }

  /** False if the screen may still show a secret. A screenshot does not make Chrome draw another site's frame. */
  async confirmPaint({ documents, screen }: Shot): Promise<boolean> {
    // The driver sees to it that the top document's pixels are recent, which is enough where no secret is at stake.
    const due = documents.filter(
      ({ document, paint }) => paint === 'required' || (paint === 'wanted' && document.frameId),
    );
    if (driver.drawsOnRequest || due.length === 0) return true;
    if (screen.hidden) await this.job.driver.render();
    const confirming = due.map(async (document) => {
      const confirmed = document.document.call('confirmPaint', null).catch(ignoring('it counts as not painted'));
      if (document.paint === 'wanted') return within(WANTED_PAINT_MS, confirmed).then(() => true);
      document.unpainted = !(await confirmed);
      return !document.unpainted;
    });
    return (await timed('paint of the adjustments', Promise.all(confirming))).every(Boolean);
  }

  async afterShot(shot: Shot): Promise<{ verdict: AfterShot['verdict']; screen: Screen }> {
    let { screen } = shot;
    const unknown = keepsSecrets(this.#spec) ? 'exposed' : 'outdated';
    this.#steady.clear();
    const asked = shot.documents.map(async ({ document, owner, unpainted }) => {
      const asking = document.call('afterShot', [...this.job.tab.documents.frameIds], limitFor(document));
      const after = await (document.frameId ? asking.catch(frameFailed) : asking);
      if (after && document.frameId === 0) screen = after.screen;
      this.hidesKeys ||= after?.hidesKeys === true;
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
    return { verdict: (['exposed', 'outdated'] as const).find((one) => verdicts.includes(one)) ?? 'good', screen };
  }

  /** Counts a shot as a part of the picture. */
  keep({ coveredFields, coversFailedFrame }: Shot): void {
    for (const ref of coveredFields) this.#coveredFields.add(ref);
    this.#coveredFrame ||= coversFailedFrame;
  }

  /** For shots that turn out to be no part of the picture. */
  forgetShots(): void {
    this.#coveredFields.clear();
    this.#coveredFrame = this.hidesKeys = false;
  }

  async undo(): Promise<void> {
    const undoing = [...this.#touched].map((document) =>
      document.call('undoAdjustments', null, { ms: SIDE_ANSWER_MS }).catch(ignoring('the end of the job undoes them')),
    );
    await Promise.all(undoing);
  }

  #noteMatched(selectors: string[] = []): void {
    for (const selector of selectors) this.#matched.add(selector);
  }

  async #childrenOf(parent: number): Promise<FrameInfo[]> {
    return (await this.job.frames()).filter(({ parentFrameId }) => parentFrameId === parent);
  }

  /** The ids of the frames that show neither an error page nor another page of the browser's own. */
  async #webPagesAmong(frames: FrameInfo[]): Promise<number[]> {
    const judging = frames.map(async ({ frameId, url, errorOccurred, withheld }) => {
      if (errorOccurred || !/^(http|about|blob|data)/.test(url)) return [];
      if (errorOccurred === false || withheld) return [frameId];
      // Firefox lists its error pages and its PDF viewer as web pages, but lets no extension in.
      const refusal = await this.job.currentDocument(frameId).catch((error: unknown) => error);
      return hasCode(refusal, 'CAPTURE_UNSUPPORTED') ? [] : [frameId];
    });
    return (await Promise.all(judging)).flat();
  }

  async #adjust(
    shot: ShotUnderWay,
    onlySteady: boolean,
    { document, owner }: OpenedFrame,
    window?: Rect,
  ): Promise<Screen> {
    this.#touched.add(document);
    const frameIds = [...this.job.tab.documents.frameIds];
    const { paint, frames, screen } = await document.call(
      'beforeShot',
      { spec: this.#spec, window, frameIds },
      limitFor(document),
    );
    // Chrome paints no frame that is wholly cut off.
    const own = {
      document,
      owner,
      paint: window && isEmpty(window) ? 'none' : paint,
    } as const;
    const covered = frames.length ? await this.#adjustFrames(shot, onlySteady, document, frames) : 0;
    shot.documents.push(covered ? { ...own, paint: 'required' } : own);
    return screen;
  }

  /** Adjusts the frames in view in one document, has the others covered, and gives how many those are. */
  async #adjustFrames(
    shot: ShotUnderWay,
    onlySteady: boolean,
    document: PageDocument,
    frames: FrameInView[],
  ): Promise<number> {
    const children = await this.#childrenOf(document.frameId);
    const allowed = children.filter(({ withheld }) => !withheld);
    const left = new Map(frames.map((frame) => [frame.ref, frame]));
    const opened = await openFrames(this.job, document, [...left.keys()]);
    let failed = onlySteady;
    const adjusting = opened.map(async (child) => {
      const { owner } = child;
      const frame = owner === undefined ? undefined : left.get(owner);
      if (owner !== undefined && !frame) return;
      const trusted = !onlySteady || (frame && this.#steady.has(owner));
      const adjusted = trusted && (await this.#adjust(shot, onlySteady, child, frame?.window).catch(frameFailed));
      if (!adjusted) failed = true;
      else if (frame) left.delete(frame.ref);
    });
    await Promise.all(adjusting);

    if (left.size === 0) return 0;
    const known = opened.map(({ document: { frameId } }) => frameId);
    failed ||= (await this.#webPagesAmong(allowed.filter(({ frameId }) => !known.includes(frameId)))).length > 0;
    const suspect = failed || children.some(({ withheld }) => withheld);
    if (!suspect) shot.vacant.set(document.frameId, known);
    const covered = await document.call('coverFrames', { refs: [...left.keys()], suspect });
    shot.coversFrame ||= covered > 0;
    // Frames that the site rules withhold have a warning of their own.
    shot.coversFailedFrame ||= covered > 0 && (failed || !suspect);
    return covered;
  }
}
