// Real input. Chrome answers a command once it has handled the event, whether the page got it or not. So the page's
// guard (content/guards/) is set before each event that counts, and asked afterwards.
import type { Point } from '../../../../../protocol/model/geometry.ts';
import { ignoring } from '../../../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../../../protocol/rpc/errors.ts';
import { unlessAborted, withDeadline } from '../../../../../protocol/rpc/waiting.ts';
import type { PointerIntent } from '../../../../messages/guard-calls.ts';
import type { Effect } from '../../../../messages/input-calls.ts';
import { PAGE_ANSWER_MS, type PageDocument } from '../../../../messages/page-calls.ts';
import { beforeSending, type Input, type PointerTarget, wasNotSent } from '../../../tab/input.ts';
import { scriptInput } from '../../script-input.ts';
import type { Commands } from './commands.ts';
import { sendKeystroke, whileHeld } from './keyboard.ts';
import { clickMouse, HeldButton, locateFrames, MAX_REDRAWS, moveMouse, OFF_SCREEN } from './mouse.ts';

/** A move or two miss when the page reacts to the pointer. If more do, or one misses a frame, Chrome may send them astray. */
const QUICK_MOVES = 2;

const busy = (): TabshotError =>
  new TabshotError('PAGE_UNRESPONSIVE', 'The page is busy and does not answer, so nothing was pressed. Try again.');

const leadUp = <T>(steps: Promise<T>): Promise<T> =>
  beforeSending(withDeadline({ ms: PAGE_ANSWER_MS, late: busy }, () => steps));

/** `signal` ends each wait for the page, as when that opens a dialog. */
export function devtoolsInput(commands: Commands, signal: AbortSignal): Input {
  /** Moves are harmless, so they are repeated until the page has the pointer on the target. Gives the screen's point. */
  async function moveOnto(
    { document, aim, point, onScreen }: PointerTarget,
    intent: PointerIntent,
    isDirect = false,
  ): Promise<Point> {
    let [next, at] = await Promise.all([document.call('guardPointer', { aim, point, intent }), onScreen(point)]);
    if (isDirect && document.frameId === 0 && next.x === point.x && next.y === point.y) return at;
    for (let moves = 0; moves < QUICK_MOVES + MAX_REDRAWS; moves++) {
      if (moves >= (document.frameId === 0 ? QUICK_MOVES : 1)) await unlessAborted(locateFrames(commands), signal);
      if (moves > 0 || next.x !== point.x || next.y !== point.y) at = await onScreen(next);
      await unlessAborted(moveMouse(commands, at), signal);
      const further = await document.call('nextPointerMove', null);
      if (!further) return at;
      next = further;
    }
    throw new TabshotError(
      'TARGET_NOT_ACTIONABLE',
      'The pointer did not come to rest on the target, so nothing was pressed. The target may be moving.',
    );
  }

  /** A command also fails when its event has closed the tab, so the page has the last word. */
  async function confirmed(document: PageDocument, sending: Promise<unknown>): Promise<Effect> {
    const [sent] = await Promise.allSettled([unlessAborted(sending, signal)]);
    return document.call('endGuard', null).catch((error) => {
      // After a command that broke off, its event may be yet to come.
      throw sent.status === 'rejected' && wasNotSent(error) ? sent.reason : error;
    });
  }

  /** Suggestion lists and input masks often wait for a key. This is the one that on-screen keyboards send. */
  const sendBlankKey = (type: 'down' | 'up'): Promise<unknown> =>
    commands.send('Input.dispatchKeyEvent', { type: type === 'down' ? 'rawKeyDown' : 'keyUp', key: 'Unidentified' });

  return {
    trusted: true,
    leadMs: PAGE_ANSWER_MS,

    async hover(target) {
      await beforeSending(moveOnto(target, { kind: 'hover' }));
      return target.document.call('endGuard', null);
    },

    // Chrome tells only the process under the pointer of a move. A frame is left by its corner, which is mostly empty.
    async leave({ document, point, onScreen }) {
      await unlessAborted(moveMouse(commands, document.frameId === 0 ? OFF_SCREEN : await onScreen(point)), signal);
    },

    async click(target, how) {
      const at = await leadUp(moveOnto(target, { kind: 'click', ...how }, how.isDirect));
      const keys = how.withoutKeys ? [] : (how.modifiers ?? []);
      return confirmed(
        target.document,
        whileHeld(commands, keys, () => clickMouse(commands, at, how, signal)),
      );
    },

    async startDrag(target) {
      const button = new HeldButton(commands, target, await leadUp(moveOnto(target, { kind: 'drag' })));
      const effect = await confirmed(target.document, button.press()).catch((error) => {
        button.release({ drops: false }).catch(ignoring('the first fault is the one to tell'));
        throw error;
      });
      return {
        effect,
        isNative: button.isNative,
        moveTo: (place) => unlessAborted(button.moveTo(place), signal),
        release: (options) => unlessAborted(button.release(options), signal),
      };
    },

    async press(document, ref, stroke) {
      const mayBeReal = await leadUp(document.call('guardKey', { ref, stroke }));
      return mayBeReal
        ? confirmed(document, sendKeystroke(commands, stroke))
        : scriptInput.press(document, ref, stroke);
    },

    async insertText(text) {
      const sent = [sendBlankKey('down'), commands.send('Input.insertText', { text }), sendBlankKey('up')];
      await unlessAborted(Promise.all(sent), signal);
    },

    async blankKey(type) {
      await unlessAborted(sendBlankKey(type), signal);
    },
  };
}
