import { intersect, moved, type Rect, scaled } from '../../../protocol/model/geometry.ts';
import type { Aim, Report, SubjectSpec, View } from '../../messages/capture-calls.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import type { ReportOptions } from '../../messages/settle-calls.ts';
import { hookTimers, together } from '../settle/documents.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';

/** One document on the way from the tab to the subject. */
export interface Layer {
  link: PageConnection;
  subject: SubjectSpec;
}

/** A rectangle of a frame's viewport, in the viewport of the document around the frame. */
const outward = (rect: Rect, outer: View): Rect => moved(scaled(rect, outer.zoom), outer.box.x, outer.box.y);

function nestView(outer: View, inner: View): View {
  const isDocument = inner.window.width === inner.client.width && inner.window.height === inner.client.height;
  return {
    ...outer,
    box: outward(inner.box, outer),
    window: intersect(outer.window, outward(inner.window, outer)),
    outline: intersect(outer.window, outward(isDocument ? { x: 0, y: 0, ...inner.viewport } : inner.outline, outer)),
    zoom: outer.zoom * inner.zoom,
    fromRight: inner.fromRight,
    drawn: true,
  };
}

function nestReport(outer: Report, inner: Report): Report {
  return {
    view: nestView(outer.view, inner.view),
    ...together(outer, inner),
    pinned: [...outer.pinned, ...inner.pinned.map((box) => outward(box, outer.view))],
    changed: inner.changed.map((box) => outward(box, outer.view)),
    waiting: inner.waiting.map((box) => outward(box, outer.view)),
  };
}

/** The prepared documents from the tab down to the subject, driven as one. Its views are in the tab's viewport. */
export class FrameChain {
  #views: View[] = [];

  /** `layers` is outermost first. */
  constructor(private readonly layers: Layer[]) {}

  async prepare(connection: TabConnection, whole: boolean): Promise<View> {
    this.#views = await Promise.all(
      this.layers.map(async ({ link, subject }) => {
        return (
          await Promise.all([link.call('prepare', { subject, whole }, { ms: 9000 }), hookTimers(connection, link)])
        )[0];
      }),
    );
    return this.#views.reduce(nestView);
  }

  /** Scrolls the innermost document first, then each around it to what that one shows. */
  async aim(aim: Aim): Promise<View> {
    const zoom = this.#views.slice(0, -1).reduce((product, view) => product * view.zoom, 1);
    let want = aim.want && scaled(aim.want, 1 / zoom);
    for (const [index, { link }] of [...this.layers.entries()].reverse()) {
      const view = await link.call('aim', { ...aim, want });
      this.#views[index] = view;
      want &&= scaled(intersect(moved(want, view.box.x, view.box.y), view.window), this.#views[index - 1]?.zoom ?? 1);
    }
    return this.#views.reduce(nestView);
  }

  async report(options: ReportOptions & { mark?: boolean }): Promise<Report> {
    const reports = await Promise.all(this.layers.map(({ link }) => link.call('report', options)));
    return reports.reduce(nestReport);
  }

  async nudge(): Promise<void> {
    await Promise.all(this.layers.map(({ link }) => link.call('nudge', null)));
  }

  async giveUp(): Promise<void> {
    await Promise.all(this.layers.map(({ link }) => link.call('giveUp', null)));
  }

  /** Gives where the highest of the footers starts in the viewport, if there are any. */
  async showFooters(): Promise<number | undefined> {
    const tops = await Promise.all(this.layers.map(({ link }) => link.call('showFooters', null)));
    return tops.reduceRight<number | undefined>((inner, own, index) => {
      const view = this.#views[index];
      const found = [own, inner !== undefined && view ? view.box.y + inner * view.zoom : null].filter(
        (top) => top !== null,
      );
      return found.length ? Math.min(...found) : undefined;
    }, undefined);
  }

  async restore(): Promise<void> {
    await Promise.all(this.layers.map(({ link }) => link.call('restore', null)));
  }
}
