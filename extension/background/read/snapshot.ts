import type { Snapshot } from '../../../protocol/calls/act.ts';
import type { Line, OutlineOrder } from '../../../protocol/model/outline.ts';
import { linesWith, sizeOfLine } from '../../../protocol/model/snapshot.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import type { Match } from '../job/find-target.ts';
import { childrenOf } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';

const UNREAD = '(this frame could not be read)';

/** The outline of the page, or of one element, with each frame's in its place. */
export async function snapshot(
  job: Job,
  order: OutlineOrder,
  root?: Match,
): Promise<Pick<Snapshot, 'lines' | 'isWhole' | 'documentId' | 'announcements'>> {
  const lines: Line[] = [];
  let room = order.chars;
  let isWhole = true;
  async function read(document: PageDocument, base: number, ref?: string) {
    const ms = WHOLE_PAGE_MS + (order.aheadMs ?? 0);
    const own = await document.call('outline', { ...order, ref, chars: Math.max(0, room) }, { ms });
    const children = own.lines.some(({ frame }) => frame) ? await childrenOf(job, document) : [];
    const documentId = document.frameId === 0 ? undefined : own.documentId;
    for (const { frame, isCut, ...line } of own.lines) {
      if (isCut || room < -(order.aheadChars ?? 0)) isWhole = false;
      if (!isWhole) break;
      const depth = base + line.depth;
      lines.push({ ...line, depth, documentId });
      room -= sizeOfLine(line);
      if (!frame) continue;
      const child = children.find(({ owner }) => owner === frame);
      const wasRead =
        child && (await read(child.document, depth + 1).catch(ignoring('a line says that it was not read')));
      if (!wasRead) lines.push({ depth: depth + 1, text: UNREAD });
    }
    return own;
  }
  const { documentId, announcements } = await read(root?.document ?? (await job.document()), 0, root?.ref);
  // Each document has kept its frames' lines, since it cannot know what they hold.
  const found =
    order.find === undefined
      ? lines
      : linesWith(lines, order.find, ({ text, isScrollNote }) => text === UNREAD || isScrollNote === true);
  return { lines: found, isWhole, documentId, announcements };
}
