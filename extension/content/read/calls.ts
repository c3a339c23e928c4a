import type { Line, OutlineOrder } from '../../../protocol/model/outline.ts';
import { CHANGES_CHARS } from '../../../protocol/model/snapshot.ts';
import type { ReadCalls } from '../../messages/read-calls.ts';
import { DOCUMENT_ID, elementOf } from '../dom/refs.ts';
import { whileUnchanged } from '../dom/tree.ts';
import { noteMaskedFields } from '../sensitive/sensitive-fields.ts';
import { sensitiveValues } from '../sensitive/sensitive-values.ts';
import { takeAnnouncements, takeTouched, watchChanges } from './change-watch.ts';
import { withinReach } from './covered.ts';
import { mention } from './describe.ts';
import { outlineOfFile } from './file-outline.ts';
import { find } from './find.ts';
import { outline } from './outline.ts';
import { Places } from './places.ts';

/** A larger document is not read whole after each action, which would take over a tenth of a second. */
const MAX_COMPARED = { elements: 15_000, order: { chars: 300_000, maxLines: 2500 } };

/** Lowered once the document has proved too long, so that it is not tried again until it has shrunk. */
let maxElements = MAX_COMPARED.elements;

function wholeOutline(): Line[] | undefined {
  const elements = document.getElementsByTagName('*');
  if (elements.item(maxElements)) return undefined;
  const lines = outlineOf(undefined, MAX_COMPARED.order);
  const isCut = lines.at(-1)?.isCut;
  maxElements = isCut ? Math.floor(0.8 * elements.length) : MAX_COMPARED.elements;
  return isCut ? undefined : lines;
}

function outlineOf(roots: Element[] | undefined, order: OutlineOrder): Line[] {
  return whileUnchanged(() => {
    noteMaskedFields();
    return (roots ? undefined : outlineOfFile(order.chars + (order.aheadChars ?? 0))) ?? outline(roots, order);
  });
}

export const readCalls: ReadCalls = {
  find({ followsRef, ...target }) {
    if (target.ref && followsRef) new Places().followRef(target.ref);
    return find(target);
  },
  withinReach: (refs) => withinReach(refs.map(elementOf)),
  outline({ ref, ...order }) {
    const lines = outlineOf(ref ? [elementOf(ref)] : undefined, order);
    return { lines, documentId: DOCUMENT_ID, announcements: ref || order.find ? [] : takeAnnouncements(false) };
  },
  readChanges(knownDocuments) {
    const isNew = !knownDocuments.includes(DOCUMENT_ID);
    const announcements = takeAnnouncements(isNew);
    const touched = takeTouched();
    watchChanges();
    const read = { documentId: DOCUMENT_ID, announcements };
    const whole = wholeOutline();
    if (whole) return { ...read, lines: whole, isWhole: true };
    const lines = isNew || touched?.length ? outlineOf(isNew ? undefined : touched, { chars: 2 * CHANGES_CHARS }) : [];
    return { ...read, lines: lines.filter(({ isCut }) => !isCut), isWhole: false, hasMutated: touched !== undefined };
  },
  sensitiveValues,
  mention: (ref) => mention(elementOf(ref)),
};
