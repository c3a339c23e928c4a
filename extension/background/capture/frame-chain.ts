import { intersect, moved, type Rect, scaled } from '../../../protocol/model/geometry.ts';
import type { Aim, Held, PaneSearch, Report, SubjectSpec, View } from '../../messages/capture-calls.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import type { ReportOptions } from '../../messages/settle-calls.ts';
import type { Job } from '../job/job.ts';
import { hookTimers, together } from '../settle/documents.ts';

/** One document on the way from the tab to the subject. */
export interface ChainStep {
  document: PageDocument;
  subject: SubjectSpec;
}

/** A rectangle of a frame's viewport, in the viewport of the document around the frame. */
const outward = (rect: Rect, outer: View): Rect => moved(scaled(rect, outer.zoom), outer.box.x, outer.box.y);

function nestView(outer: View, inner: View): View {
  return {
    ...outer,
    box: outward(inner.box, outer),
    window: intersect(outer.window, outward(inner.window, outer)),
    zoom: outer.zoom * inner.zoom,
    fromRight: inner.fromRight,
    drawn: true,
  };
}

function nestReport(outer: Report, inner: Report): Report {
  return {
    view: nestView(outer.view, inner.view),
    ...together(outer, inner),
    reacted: outer.reacted || inner.reacted,
    pinned: [...outer.pinned, ...inner.pinned.map((box) => outward(box, outer.view))],
    changed: inner.changed.map((box) => outward(box, outer.view)),
    waiting: inner.waiting.map((box) => outward(box, outer.view)),
  };
}

/** The prepared documents from the tab down to the subject, driven as one. Its views are in the tab's viewport. */
export class FrameChain {
  readonly #prepared = new Set<PageDocument>();
  #chain: ChainStep[] = [];
  #views: View[] = [];

  constructor(private readonly job: Job) {}

  /** Whether a call that is made while `aim` is under way reaches the page after all of its scrolling. */
  get keepsOrder(): boolean {
    return this.#chain.length === 1;
  }

  /** How much the frames around the innermost document enlarge it. */
  get zoom(): number {
    return this.#views.slice(0, -1).reduce((product, view) => product * view.zoom, 1);
  }

  /** Turns to a subject. `chain` is outermost first. */
  async prepare(chain: ChainStep[], footers: boolean): Promise<View> {
    this.#chain = chain;
    this.#views = await Promise.all(
      chain.map(async ({ document, subject }) => {
        const hooked = this.#prepared.has(document) ? undefined : hookTimers(this.job, document);
        this.#prepared.add(document);
        return (await Promise.all([document.call('prepare', { subject, footers }, { ms: WHOLE_PAGE_MS }), hooked]))[0];
      }),
    );
    return this.#views.reduce(nestView);
  }

  /** Scrolls the innermost document first, then each around it to what that one shows. */
  async aim(aim: Aim): Promise<View> {
    this.job.tab.noteScroll();
    let want = aim.want && scaled(aim.want, 1 / this.zoom);
    for (const [index, { document }] of [...this.#chain.entries()].reverse()) {
      const view = await document.call('aim', { ...aim, want });
      this.#views[index] = view;
      want &&= scaled(intersect(moved(want, view.box.x, view.box.y), view.window), this.#views[index - 1]?.zoom ?? 1);
    }
    return this.#views.reduce(nestView);
  }

  /** Scrolls to the very start of the content. */
  home(): Promise<View> {
    return this.aim({ fit: 'center', fromRight: false, first: true });
  }

  async findPanes(): Promise<PaneSearch> {
    const innermost = this.#chain.at(-1);
    if (!innermost) throw new Error('No subject has been prepared.');
    return innermost.document.call('findPanes', null, { ms: WHOLE_PAGE_MS });
  }

  async report(options: ReportOptions & { mark?: boolean }): Promise<Report> {
    const reports = await Promise.all(this.#chain.map(({ document }) => document.call('report', options)));
    return reports.reduce(nestReport);
  }

  hold(): Promise<Held[]> {
    return Promise.all(this.#chain.map(({ document }) => document.call('hold', null)));
  }

  async nudge(): Promise<void> {
    await Promise.all(this.#chain.map(({ document }) => document.call('nudge', null)));
  }

  async giveUp(): Promise<void> {
    await Promise.all(this.#chain.map(({ document }) => document.call('giveUp', null)));
  }

  /** Gives where the highest of the footers starts in the viewport, if there are any. */
  async showFooters(): Promise<number | undefined> {
    const tops = await Promise.all(this.#chain.map(({ document }) => document.call('showFooters', null)));
    return tops.reduceRight<number | undefined>((inner, own, index) => {
      const view = this.#views[index];
      const found = [own, inner !== undefined && view ? view.box.y + inner * view.zoom : null].filter(
        (top) => top !== null,
      );
      return found.length ? Math.min(...found) : undefined;
    }, undefined);
  }

  async restore(): Promise<void> {
    await Promise.all([...this.#prepared].map((document) => document.call('restore', null)));
  }
}
