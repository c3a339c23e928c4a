import type { PageConnection } from '../../messages/page-calls.ts';
import type { Match } from '../tabs/find-target.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';

/** About 10,000 tokens. */
const MAX_CHARS = 40_000;
const CUT =
  '… The snapshot is cut here. For more, give page_snapshot a target; text and selector targets still find everything.';

/** The outline of the page, or of one element, with each frame's in its place. */
export async function snapshot(connection: TabConnection, root?: Match): Promise<{ tree: string; truncated: boolean }> {
  const rows: string[] = [];
  let room = MAX_CHARS;
  const add = (depth: number, text: string): void => {
    const row = `${'  '.repeat(depth)}- ${text}`;
    room -= row.length + 1;
    if (room >= 0) rows.push(row);
  };
  async function read(link: PageConnection, base: number, ref?: string): Promise<void> {
    const lines = await link.call('outline', { ref, maxChars: room });
    const children = lines.some(({ frame }) => frame) ? await connection.childrenOf(link) : [];
    for (const { depth, text, frame } of lines) {
      add(base + depth, text);
      if (room < 0) return;
      if (!frame) continue;
      const child = children.find(({ owner }) => owner === frame);
      const unread = (): void => add(base + depth + 1, '(this frame could not be read)');
      if (child) await read(child.link, base + depth + 1).catch(unread);
      else unread();
    }
  }
  await read(root?.link ?? (await connection.link()), 0, root?.ref);
  return { tree: [...rows, ...(room < 0 ? [CUT] : [])].join('\n'), truncated: room < 0 };
}
