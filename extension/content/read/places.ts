// Many apps throw their elements away at each click and draw them anew. A ref then goes over to the one new element of
// its kind: with the same role, name and link, under the same tags. Where a page has rows, it must be in the same row.
import type { Identity } from '../../messages/input-calls.ts';
import { roleOf } from '../dom/naming.ts';
import { lookUp, refOf, withoutVersion } from '../dom/refs.ts';
import { ancestorsOf, parentOf, queryAll } from '../dom/tree.ts';
import { showsSomething } from '../layout/painted.ts';
import { handOver, type Identifier, identifier, versionsOf, wasShown } from './identity.ts';

const MAX_PLACES = 20_000;
const ROWS = 'li, tr, article, [role="row"], [role="listitem"]';

/** An element's row, among the rows that have an element of its kind. */
interface InRow {
  identity: Identity;
  /** Which of the identity's boxes is the row. */
  level: number;
  /** The texts that the row has had in every snapshot. The others come and go, as a status does. */
  lasting?: string[];
}

/** Where an element was in the last snapshot that had it. */
interface Place extends InRow {
  ref: string;
  tag: string;
  kind: string;
  /** All of its kind in that snapshot, itself among them. */
  twins: InRow[];
  versions: Identity[];
  /** How many of those there were. */
  version: number;
}

/** By ref, the oldest first. */
const places = new Map<string, Place>();
/** Numbers each chain of tags from the root, so that it is kept once. */
const paths = new Map<string, number>();

const textsOf = ({ identity: { boxes }, level }: InRow): string[] => boxes[Math.min(level, boxes.length - 1)] ?? [];

function isLikeNeighbour(box: Element): boolean {
  const shapeOf = (one: Element): string => `${one.localName} ${one.getAttribute('class') ?? one.firstChild?.nodeName}`;
  return [box.previousElementSibling, box.nextElementSibling].some((other) => other && shapeOf(other) === shapeOf(box));
}

/** The row is the largest box around the element that has no twin of it. An element without twins may be in no row. */
function rowLevelOf(element: Element, neighbours: Element[], { boxes }: Identity): number {
  const around = [element, ...ancestorsOf(element)].slice(0, boxes.length);
  if (neighbours.length === 0)
    return Math.max(
      0,
      around.findLastIndex((box) => box.matches(ROWS) || isLikeNeighbour(box)),
    );
  const shared = new Set(neighbours.flatMap((twin) => [...ancestorsOf(twin)]));
  return around.findLastIndex((box) => !shared.has(box));
}

function inRows(twins: Element[], identityOf: Identifier): InRow[] {
  return twins.map((element, at) => {
    const identity = identityOf(element);
    const neighbours = [twins[at - 1], twins[at + 1]].flatMap((twin) => twin ?? []);
    return { identity, level: rowLevelOf(element, neighbours, identity) };
  });
}

function byText<Row extends InRow>(rows: Row[]): Map<string, Row[]> {
  const pairs = rows.flatMap((row) => [...new Set(textsOf(row))].map((text) => ({ text, row })));
  return new Map([...Map.groupBy(pairs, ({ text }) => text)].map(([text, some]) => [text, some.map(({ row }) => row)]));
}

const hasLetter = (text: string): boolean => /\p{L}/u.test(text);

/** For each of the rows that were, the index of the one that it is now, or -1. */
function matchRows(were: InRow[], are: InRow[]): number[] {
  const [onlyWas, onlyIs] = [were, are].map((rows) => (rows.length === 1 ? rows[0] : undefined));
  // Rows are compared at one level. Twins show that level better than the markup does.
  const before = onlyWas && !onlyIs ? [{ ...onlyWas, level: are[0]?.level ?? 0 }] : were;
  const now = are.map((row, at) => ({ ...row, at, level: onlyIs ? (were[0]?.level ?? 0) : row.level }));
  const [hadText, hasText] = [byText(before), byText(now)];
  const readsAs = (row: InRow, other?: InRow): boolean =>
    !!other && textsOf(row).join('\n') === textsOf(other).join('\n');
  const changed = before.filter((row, at) => !readsAs(row, now[at]));
  if (before.length === now.length && changed.length === 0 && onlyWas) return [0];
  return before.map((row, at) => {
    const marks = (row.lasting ?? textsOf(row)).filter((text) => hadText.get(text)?.length === 1);
    // Numbers alone may only count the rows.
    const needed = marks.some(hasLetter) ? marks : textsOf(row);
    const fitting = hasText.get(marks[0] ?? '')?.filter((one) => needed.every((text) => textsOf(one).includes(text)));
    if (fitting?.length) return fitting.length === 1 ? (fitting[0]?.at ?? -1) : -1;
    // One row has changed in its place, as its count does, and all others read as they did.
    const isEdited = !onlyWas && before.length === now.length && changed.length === 1 && changed[0] === row;
    const words = marks.filter(hasLetter);
    return isEdited && words.length > 0 && words.every((text) => hasText.get(text)?.[0] === now[at]) ? at : -1;
  });
}

/** Follows refs and notes places during one call. */
export class Places {
  readonly #paths = new Map<Element, number>();
  readonly #byPath = new Map<string, Map<number, Element[]>>();
  readonly #byKind = new Map<Element[], Map<string, Element[]>>();
  #lost: Map<string, Place[]> | undefined;

  constructor(private readonly identityOf: Identifier = identifier()) {}

  #pathOf(element: Element): number {
    const unknown: Element[] = [];
    let at: Element | null = element;
    for (; at && !this.#paths.has(at); at = parentOf(at)) unknown.push(at);
    let path = (at && this.#paths.get(at)) ?? 0;
    for (const box of unknown.reverse()) {
      const key = `${path} ${box.localName}`;
      path = paths.get(key) ?? paths.size + 1;
      paths.set(key, path);
      this.#paths.set(box, path);
    }
    return path;
  }

  #kindOf(element: Element): string {
    return [this.#pathOf(element), roleOf(element), element.getAttribute('href'), this.identityOf(element).name].join(
      '\n',
    );
  }

  #elementsOf({ tag, kind }: Place): Element[] {
    const byPath = this.#byPath.get(tag) ?? Map.groupBy(queryAll(CSS.escape(tag)), (one) => this.#pathOf(one));
    this.#byPath.set(tag, byPath);
    const alike = byPath.get(Number.parseInt(kind, 10)) ?? [];
    const byKind = this.#byKind.get(alike) ?? Map.groupBy(alike, (element) => this.#kindOf(element));
    this.#byKind.set(alike, byKind);
    return byKind.get(kind)?.filter(showsSomething) ?? [];
  }

  /** `lost` are of one kind. The newest come first, as they have the best claim. */
  #follow(lost: Place[]): void {
    const elements = lost[0] ? this.#elementsOf(lost[0]) : [];
    const rows = inRows(elements, this.identityOf);
    for (const [twins, some] of Map.groupBy(lost.toReversed(), (place) => place.twins)) {
      const matches = new Map(matchRows(twins, rows).map((now, at) => [twins[at]?.identity, elements[now]]));
      for (const { identity, ref, versions } of some) {
        const successor = matches.get(identity);
        if (successor && !wasShown(successor)) handOver(ref, successor, versions);
      }
    }
  }

  /** Call it for a ref whose element has left the page. */
  followRef(ref: string): void {
    const place = places.get(withoutVersion(ref));
    if (place && !lookUp(ref)) this.#follow([place]);
  }

  /** Call it before the element's ref is shown, so that it gets that of the element which it has replaced. */
  inherit(element: Element): void {
    if (wasShown(element)) return;
    this.#lost ??= Map.groupBy(
      [...places.values()].filter(({ ref }) => !lookUp(ref)),
      ({ kind }) => kind,
    );
    const kind = this.#lost.size > 0 ? this.#kindOf(element) : '';
    this.#follow(this.#lost.get(kind) ?? []);
    this.#lost.delete(kind);
  }

  /** `elements` are those with refs in a snapshot of the page from its start, in their order. */
  note(elements: Element[]): void {
    for (const [kind, alike] of Map.groupBy(elements, (element) => this.#kindOf(element))) {
      const twins = inRows(alike, this.identityOf);
      for (const [at, element] of alike.entries()) {
        const [ref, row, versions] = [refOf(element), twins[at], versionsOf(element)];
        const earlier = places.get(ref);
        const isSame = row && twins.length > 1 && earlier?.version === versions.length;
        if (isSame) row.lasting = (earlier.lasting ?? textsOf(earlier)).filter((text) => textsOf(row).includes(text));
        places.delete(ref);
        if (row)
          places.set(ref, { ...row, ref, tag: element.localName, kind, twins, versions, version: versions.length });
      }
    }
    for (const ref of places.keys()) if (places.size > MAX_PLACES) places.delete(ref);
  }
}
