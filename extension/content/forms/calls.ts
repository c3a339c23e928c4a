import { messageOf } from '../../../protocol/rpc/errors.ts';
import type { FieldNow, FillOrder, FillResult, FormCalls } from '../../messages/form-calls.ts';
import type { Aim } from '../../messages/input-calls.ts';
import { textBoxOf } from '../dom/fields.ts';
import { lookUp, refOf } from '../dom/refs.ts';
import { AimedElement, elementFor, lookFor } from '../input/aim.ts';
import { fieldFor } from '../input/fill.ts';
import { firstFreeSpot, freeSpotOn } from '../input/reach.ts';
import { controlOf } from '../read/describe.ts';
import { isSensitive, noteMaskedFields } from '../sensitive/sensitive-fields.ts';
import { afterBooked, watchBookings } from './booked-work.ts';
import { type Reading, readField } from './field-check.ts';
import { FieldFill, isEditor } from './field-fill.ts';
import { checkedBy, fieldOf, refuseUnfit, shownPartOf, textFor } from './fillable.ts';
import { RunningFill, type Steps } from './steps.ts';
import { TypingGuard } from './typing-guard.ts';

async function* fillAndReport(order: FillOrder, closed: AbortSignal): Steps<FillResult> {
  const ended = new AbortController();
  const guard = order.by === 'real input' ? new TypingGuard(AbortSignal.any([closed, ended.signal])) : undefined;
  const bookings = watchBookings();
  try {
    const fill = new FieldFill(new AimedElement(order.aim), order.text, {
      guard,
      mayRead: order.mayRead,
      inKey: order.by === 'script in a key',
    });
    let reading: Partial<Reading> | undefined;
    try {
      reading = yield* fill.run();
    } catch (error) {
      // An error would have the fill sent again.
      if (!fill.edited) throw error;
      reading = { fault: `The field changed as it was filled, and may not hold the text. ${messageOf(error)}` };
    }
    const { field } = fill;
    const canBeReadAgain = reading && !readField(field, textFor(field, order.text)).fault;
    // An editor always books work, to draw, and a hidden Firefox tab would take a second over it.
    const booked = isEditor(field) ? { timer: false, frame: false } : bookings();
    return {
      control: controlOf(field),
      // The value of a sensitive field never leaves its document.
      value: isSensitive(field) ? undefined : reading?.value,
      fault: reading?.fault,
      booked: canBeReadAgain ? booked : undefined,
    };
  } finally {
    ended.abort();
  }
}

function fieldNow(aim: Aim, text: string): FieldNow {
  const element = ('ref' in aim && lookUp(aim.ref)) || lookFor(aim);
  const field = element && fieldFor(element);
  if (!field) return 'gone';
  const { fault } = readField(field, textFor(field, text));
  return fault ? { fault } : 'kept';
}

export function formCalls(closed: AbortSignal): FormCalls {
  const running = new RunningFill<FillResult>();
  let guarding: AbortController | undefined;
  return {
    fieldToFill({ aim, text }) {
      noteMaskedFields();
      const element = elementFor(aim);
      const field = fieldOf(element);
      refuseUnfit(field, text);
      const shown = shownPartOf(element);
      return {
        kind: isEditor(field) ? 'editor' : textBoxOf(field) ? 'text box' : 'other',
        control: controlOf(field),
        shown: refOf(shown),
        spot: firstFreeSpot(shown),
        checked: checkedBy(field, text),
      };
    },
    spotToFill: (aim) => freeSpotOn(shownPartOf(elementFor(aim))),
    guardTyping(on) {
      guarding?.abort();
      guarding = on ? new AbortController() : undefined;
      if (guarding) new TypingGuard(AbortSignal.any([closed, guarding.signal]));
    },
    beginFill: (order) => running.begin(fillAndReport(order, closed)),
    resumeFill: () => running.resume(),
    afterBooked,
    readFields: (fills) => fills.map(({ aim, text }) => fieldNow(aim, text)),
  };
}
