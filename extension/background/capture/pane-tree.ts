// Finds the panes of a picture and measures them, before any tile is taken.

import { bottom, moved, type Rect, scaled, snapped } from '../../../protocol/model/geometry.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { LeftOut, PanePlace, PaneSearch, SubjectSpec, View } from '../../messages/capture-calls.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { frameIn } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { Extent } from './extent.ts';
import type { ChainStep, FrameChain } from './frame-chain.ts';
import { layOutPanes, type PaneShape } from './pane-layout.ts';
import { WARNINGS } from './warnings.ts';

/** An app in a frame in a frame is as deep as real pages go. */
const MAX_DEPTH = 5;

/** The page, an element, or something that scrolls inside either. It is captured in a sweep of its own. */
export interface Pane extends PaneShape {
  /** The documents from the tab down to it. */
  chain: ChainStep[];
  /** Whether what is pinned to the bottom of the window goes at its end. */
  footers: boolean;
  fromRight: boolean;
  extent: Extent;
  inner: (PanePlace & { pane: Pane })[];
  /** With their boxes in device pixels. */
  leftOut: LeftOut[];
}

interface Measuring {
  frames: FrameChain;
  job: Job;
  dpr: number;
  warnings: Set<string>;
}

/**
 * Every pane, in the order of their sweeps. A pane comes before those inside it, while its holes are still where they
 * were measured, and those come from the top down, as each one's size moves what is below it.
 */
export function sweepOrder(pane: Pane): Pane[] {
  const inner = [...pane.inner].sort((a, b) => bottom(a.hole) - bottom(b.hole));
  return [pane, ...inner.flatMap((place) => sweepOrder(place.pane))];
}

export class PaneTree {
  #count = 0;

  constructor(private readonly parts: Measuring) {}

  /** The pane that the frame chain has been prepared for and shows in `view`, with all the panes inside it. */
  async measure(chain: ChainStep[], view: View, footers: boolean, depth = 0): Promise<Pane> {
    const { frames, dpr, warnings } = this.parts;
    const search = await frames.findPanes();
    const box = snapped(view.box, dpr);
    const { zoom } = frames;
    const inPane = (rect: Rect): Rect =>
      moved(snapped(moved(scaled(rect, zoom), view.box.x, view.box.y), dpr), -box.x, -box.y);
    const extent = new Extent(box, dpr);
    const pane: Pane = {
      id: this.#count++,
      chain,
      footers,
      fromRight: view.fromRight,
      extent,
      get size() {
        return extent.size;
      },
      background: search.background,
      inner: [],
      leftOut: (await this.#leftOut(chain, search)).map((one) => ({ ...one, box: inPane(one.box) })),
    };
    if (search.overflows) warnings.add(WARNINGS.overflows);

    for (const { subject, layer, margin, ...place } of depth < MAX_DEPTH ? search.panes : []) {
      const innerChain = await this.#chainTo(chain, subject);
      if (!innerChain) continue;
      const innerFooters = footers && layer === 'flow';
      await frames.prepare(innerChain, innerFooters);
      const innerView = await frames.home();
      // Only the element's own measuring knows what sticks out of it.
      const asElement = subject.kind === 'element' ? moved(snapped(innerView.box, dpr), -box.x, -box.y) : undefined;
      pane.inner.push({
        pane: await this.measure(innerChain, innerView, innerFooters, depth + 1),
        hole: asElement ?? inPane(place.hole),
        outline: asElement ?? inPane(place.outline),
        overScrollbars: place.overScrollbars.map((part) => ({ ...part, box: inPane(part.box) })),
        seam: inPane({ ...place.seam, width: 0, height: 0 }),
        margin: Math.round(margin * zoom * dpr),
        layer,
      });
    }
    if (search.endsWithDialog) this.#endWithDialog(pane, Math.round(view.window.height * dpr));
    return pane;
  }

  #endWithDialog({ inner, extent }: Pane, windowHeight: number): void {
    const ends = inner.map(({ pane, hole, margin }) => hole.y + layOutPanes(pane).size.height + margin);
    const end = Math.max(windowHeight, ...ends);
    if (extent.size.height > end + windowHeight / 20) this.parts.warnings.add(WARNINGS.behindDialog);
    extent.endAt(end);
  }

  /** Undefined for a frame that shows all of its content, or cannot be reached. */
  async #chainTo(outer: ChainStep[], subject: SubjectSpec): Promise<ChainStep[] | undefined> {
    const chain = outer.map((step, index) =>
      index === outer.length - 1 ? { document: step.document, subject } : step,
    );
    if (subject.kind !== 'frame') return chain;
    const document = await this.#frameIn(outer, subject.ref);
    if (!document || (await document.call('hiddenContent', null)) === 'none') return undefined;
    return [...chain, { document, subject: { kind: 'document' } }];
  }

  async #leftOut(chain: ChainStep[], { leftOut }: PaneSearch): Promise<LeftOut[]> {
    const hides = await Promise.all(
      leftOut.map(async ({ kind, ref }) => {
        const frame = kind === 'frame' ? await this.#frameIn(chain, ref) : undefined;
        const hidden = await frame?.call('hiddenContent', null).catch(ignoring('the frame has gone'));
        return kind !== 'frame' || hidden === 'much';
      }),
    );
    return leftOut.filter((_, index) => hides[index]);
  }

  async #frameIn(chain: ChainStep[], ref: string): Promise<PageDocument | undefined> {
    const parent = chain.at(-1)?.document;
    return parent && frameIn(this.parts.job, parent, ref);
  }
}
