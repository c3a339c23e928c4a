// A large value crosses a channel once, however many messages in a row have it: a picture that is both an answer and a
// frame of the trail, or the user's list of blocked sites, which goes with every call.

/** Where a large value is in a message, and its number on this channel. One that was sent before is left out. */
export interface Large {
  path: string[];
  id: number;
}

const LONG_TEXT = { least: 10_000, most: 20_000_000 };
const LONG_LIST = 100;
const DEEPEST = 5;

type Kind = 'text' | 'list';

function kindOf(value: unknown): Kind | undefined {
  if (typeof value === 'string')
    return value.length >= LONG_TEXT.least && value.length <= LONG_TEXT.most ? 'text' : undefined;
  return Array.isArray(value) && value.length >= LONG_LIST && typeof value[0] === 'string' ? 'list' : undefined;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** One end's memory of the latest large text and list that went each way. A list counts as the same only by identity. */
export class Repeats {
  readonly #sent = new Map<Kind, { id: number; value: unknown }>();
  readonly #received = new Map<Kind, { id: number; value: unknown }>();
  #lastId = 0;

  /** A copy without the values that the other end has. */
  pack<Message extends object>(message: Message): Message & { large?: Large[] } {
    const large: Large[] = [];
    const packed = (value: unknown, path: string[]): unknown => {
      const kind = kindOf(value);
      if (kind) {
        const last = this.#sent.get(kind);
        const id = last && last.value === value ? last.id : ++this.#lastId;
        this.#sent.set(kind, { id, value });
        large.push({ path, id });
        return id === last?.id ? null : value;
      }
      if (!isRecord(value) || path.length === DEEPEST) return value;
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, packed(inner, [...path, key])]));
    };
    const copy = packed(message, []);
    return large.length > 0 ? { ...(copy as Message), large } : message;
  }

  /** Puts back what was left out. After a message that was lost, a value may stay null, and so fails its schema. */
  unpack(message: { large?: Large[] }): void {
    for (const { path, id } of message.large ?? []) {
      const own = (holder: unknown, key: string): unknown =>
        isRecord(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;
      const [holder, key = ''] = [path.slice(0, -1).reduce(own, message), path.at(-1)];
      const value = own(holder, key);
      const kind = kindOf(value);
      if (kind) this.#received.set(kind, { id, value });
      else if (value === null && isRecord(holder))
        holder[key] = [...this.#received.values()].find((kept) => kept.id === id)?.value ?? null;
    }
  }
}
