import type { AdjustCalls, AdjustSpec, Screen } from '../../messages/adjust-calls.ts';
import { pageChanged } from '../../messages/page-calls.ts';
import { readScreen } from '../dom/screen.ts';
import { documentScroller, type Scroller } from '../dom/scrollers.ts';
import { hidePickers } from '../picker/overlay.ts';
import { AdjustedDocument } from './adjusted-document.ts';

export function adjustCalls(closed: AbortSignal): AdjustCalls {
  let scroller: Scroller | undefined;
  // Making a scroller can move the page for a moment, so that is done once.
  function screen(): Screen {
    scroller ??= documentScroller();
    return readScreen(scroller);
  }
  let current: AdjustedDocument | undefined;
  let showPickers: (() => void) | undefined;
  const start = (spec: AdjustSpec): AdjustedDocument => {
    showPickers ??= hidePickers();
    current ??= new AdjustedDocument(spec);
    return current;
  };
  const started = (): AdjustedDocument => {
    if (!current) throw pageChanged();
    return current;
  };
  const undoAdjustments = (): void => {
    current?.undo();
    current = undefined;
    showPickers?.();
    showPickers = undefined;
  };
  closed.addEventListener('abort', undoAdjustments);

  return {
    adjust: (spec) => start(spec).update(),
    beforeShot: ({ spec, window, frameIds }) => ({ ...start(spec).beforeShot(frameIds, window), screen: screen() }),
    coverFrames: ({ refs, suspect }) => started().coverFrames(refs, suspect),
    confirmPaint: () => started().confirmPaint(),
    afterShot: (frameIds) => ({ ...started().afterShot(frameIds), screen: screen() }),
    undoAdjustments,
  };
}
