// One document's part of a snapshot. Refs cost the most, so they are given last, and only to the lines that are wanted.

import type { Line, OutlineOrder } from '../../../protocol/model/outline.ts';
import { linesWith } from '../../../protocol/model/snapshot.ts';
import { GAP } from '../../../protocol/redact/redactor.ts';
import { replaceCards } from '../../../protocol/redact/shapes.ts';
import { type Namer, namer } from '../dom/naming.ts';
import { refOf } from '../dom/refs.ts';
import { cardWidgets, isTextOnly } from '../sensitive/printed-secrets.ts';
import { layerInFront } from './covered.ts';
import { type ElementLine, textOf } from './element-line.ts';
import { mayShowContent } from './field-content.ts';
import { identifier, refsToShow } from './identity.ts';
import { type Draft, Outliner, sizeOf } from './outliner.ts';
import { Places } from './places.ts';
import { standIns } from './styled-inputs.ts';
import { inLines } from './text-run.ts';

const IN_FRONT = '(in front, covering the rest of the page)';
/** A longer value has lines of its own. */
const MAX_VALUE_MARK = 200;

function withValue(line: Draft, nameOf: Namer): Draft[] {
  const { entry, depth } = line;
  const content = entry?.element && entry.content;
  if (!content || !entry.element || !mayShowContent(entry.element, content, nameOf)) return [line];
  if (content.length > MAX_VALUE_MARK)
    return [line, ...inLines(content).map((words) => ({ depth: depth + 1, text: `value ${JSON.stringify(words)}` }))];
  const valued: ElementLine = { ...entry, marks: [...entry.marks, `value=${JSON.stringify(content)}`] };
  return [{ ...line, entry: valued, text: textOf(valued) }];
}

/** The lines for `roots` and what is in them, or for the whole document. A last line says if it stopped early. */
export function outline(roots: Element[] | undefined, order: OutlineOrder): Line[] {
  const nameOf = namer();
  const cards = cardWidgets();
  const layer = layerInFront();
  const outliner = new Outliner({ nameOf, standInFor: standIns() }, cards?.filter(isTextOnly) ?? [], order);
  for (const root of roots ? [] : (layer?.roots ?? [])) outliner.read(root, 1);
  if (outliner.lines.length) outliner.lines.unshift({ depth: 0, text: IN_FRONT });
  for (const root of roots ?? [document.body ?? document.documentElement]) outliner.read(root);

  // A number can also be in a name or among controls. A search must not find it there either.
  const hideCards = (text: string): string => (cards ? replaceCards(text, GAP) : text);
  const all = outliner.lines
    .flatMap((line) => (order.values ? withValue(line, nameOf) : line))
    .map((line) => (cards ? { ...line, text: hideCards(line.text) } : line));
  const drafts =
    order.find === undefined
      ? all
      : linesWith(all, order.find, ({ frame, isScrollNote }) => Boolean(frame ?? isScrollNote));

  const identityOf = identifier(nameOf);
  const [places, refToShow] = [new Places(identityOf), refsToShow(nameOf, identityOf)];
  const shown: Element[] = [];
  let room = order.chars;
  const lines = drafts.map((draft): Line => {
    const { depth, text, url, frame, isScrollNote, entry } = draft;
    const element = room >= 0 && entry?.element;
    room -= sizeOf(draft);
    if (!element) return { depth, text, url, frame, isScrollNote };
    shown.push(element);
    places.inherit(element);
    const marks = [...(entry.acts && layer?.covers(element) ? ['covered'] : []), `ref=${refToShow(element)}`];
    return { depth, text: hideCards(textOf(entry, marks)), url, frame: frame && refOf(element) };
  });
  if (!roots && order.find === undefined) places.note(shown);
  return outliner.isCut ? [...lines, { depth: 0, text: '', isCut: true }] : lines;
}
