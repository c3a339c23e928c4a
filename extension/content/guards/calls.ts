import { copiesSelection } from '../../../protocol/model/keys.ts';
import { LastingError } from '../../../protocol/rpc/errors.ts';
import type { GuardCalls } from '../../messages/guard-calls.ts';
import { focused, focusedIn } from '../dom/focused.ts';
import { elementAt } from '../dom/hit-test.ts';
import { lookUp } from '../dom/refs.ts';
import { AimedElement, elementFor, targetChanged } from '../input/aim.ts';
import { enabled } from '../input/calls.ts';
import { freeSpotOn, showsDocument } from '../input/reach.ts';
import { keepBrowserPartsShut } from './browser-parts.ts';
import type { Guard } from './guard.ts';
import { KeyGuard } from './key-guard.ts';
import { PointerGuard } from './pointer-guard.ts';
import { holdsSecret, selectsSecret } from './secret-text.ts';

const secretStays = (what: string): LastingError =>
  new LastingError('TARGET_NOT_ACTIONABLE', `Text cannot be ${what} out of a password, card or code field.`);

export function guardCalls(closed: AbortSignal): GuardCalls {
  let guard: Guard | undefined;
  return {
    guardPointer({ aim, point, intent }) {
      guard?.stop();
      const aimed = new AimedElement(aim);
      if (intent.kind !== 'hover') enabled(aimed.element);
      // A press on selected text drags all that is selected.
      if (intent.kind === 'drag' && selectsSecret()) getSelection()?.removeAllRanges();
      // The guard ends with the press, and the release of a short drag makes a click.
      if (intent.kind === 'drag') keepBrowserPartsShut(closed, () => {});
      const pointer = new PointerGuard(aimed, point, intent, closed);
      guard = pointer;
      return pointer.point;
    },
    nextPointerMove() {
      if (guard instanceof PointerGuard) return guard.nextMove();
      throw targetChanged();
    },
    guardKey({ ref, stroke }) {
      guard?.stop();
      const element = focused();
      if (element !== lookUp(ref)) throw targetChanged();
      if (copiesSelection(stroke) && selectsSecret()) throw secretStays('copied or cut');
      // A real key would go on into this frame, which is closed to agents.
      if (showsDocument(focusedIn(element))) return false;
      // The browser can still count a frame as focused that the page has left.
      if (element === document.body || !document.hasFocus()) window.focus();
      guard = new KeyGuard(element, stroke, closed);
      return true;
    },
    endGuard() {
      if (guard) return guard.end();
      throw targetChanged();
    },
    spotToDrag(aim) {
      const element = enabled(elementFor(aim));
      const point = 'point' in aim ? aim.point : freeSpotOn(element);
      const hit = elementAt(point);
      if (hit && holdsSecret(focusedIn(hit))) throw secretStays('dragged');
      return point;
    },
    visualOffset: () => ({ x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0 }),
  };
}
