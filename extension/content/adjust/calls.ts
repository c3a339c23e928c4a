import type { AdjustCalls, AdjustSpec } from '../../messages/adjust-calls.ts';
import { pageChanged } from '../../messages/page-calls.ts';
import { hidePickers } from '../picker/overlay.ts';
import { AdjustedDocument } from './adjusted-document.ts';

export function adjustCalls(closed: AbortSignal): AdjustCalls {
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
    beforeShot: ({ spec, window, frameIds }) => start(spec).beforeShot(frameIds, window),
    coverFrames: ({ refs, suspect }) => started().coverFrames(refs, suspect),
    confirmPaint: () => started().confirmPaint(),
    afterShot: (frameIds) => started().afterShot(frameIds),
    undoAdjustments,
  };
}
