import { type Line, PART_CHARS, sizeOfLine } from '../../../protocol/model/snapshot.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import { WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import type { Match } from '../job/find-target.ts';
import { childrenOf } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';

/** The outline of the page, or of one element, with each frame's in its place. It ends once it has `maxChars`. */
export async function snapshot(job: Job, maxChars: number, root?: Match): Promise<{ lines: Line[]; isWhole: boolean }> {
  const lines: Line[] = [];
  let room = maxChars;
  async function read(document: PageDocument, base: number, ref?: string): Promise<true> {
    const own = await document.call('outline', { ref, maxChars: room }, { ms: WHOLE_PAGE_MS });
    const children = own.some(({ frame }) => frame) ? await childrenOf(job, document) : [];
    for (const { frame, isCut, ...line } of own) {
      if (isCut) room = -1;
      if (room < 0) break;
      const depth = base + line.depth;
      lines.push({ ...line, depth });
      room -= sizeOfLine(line);
      if (!frame) continue;
      const child = children.find(({ owner }) => owner === frame);
      const wasRead =
        child && (await read(child.document, depth + 1).catch(ignoring('a line says that it was not read')));
      if (!wasRead) lines.push({ depth: depth + 1, text: '(this frame could not be read)' });
    }
    return true;
  }
  await read(root?.document ?? (await job.document()), 0, root?.ref);
  // A document that was stopped can end a little short, once its last lines have been joined.
  return { lines, isWhole: room > PART_CHARS };
}
