// The files of page_upload. The client reads them, as it knows the roots, and as macOS keeps the host out of Documents.
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { type FilePiece, MAX_UPLOAD_MEGABYTES, PIECE_BYTES, type UploadFile } from '../../protocol/model/upload.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { admitAgentFile, findFile, isBelow, unreadable } from './allowed-files.ts';

const MAX_BYTES = MAX_UPLOAD_MEGABYTES * 1024 * 1024;

const refusal = (message: string): TabshotError => new TabshotError('INVALID_INPUT', message);

type ReadFile = UploadFile & { content: Buffer };

/** Nothing is read until every path has been admitted. A relative path starts at the first root. */
export async function readUploads(paths: string[], roots: string[] = []): Promise<ReadFile[]> {
  const found = [];
  let bytes = 0;
  for (const given of paths) {
    const path = resolve(roots[0] ?? '', given);
    // On Windows even a look at a network path would make this machine sign in to it.
    if (path.startsWith('\\\\') && ![...roots, process.cwd()].some((root) => isBelow(root, path)))
      throw refusal(`${path} is not allowed, as it is on another machine.`);
    const { real, stats } = await findFile(path, (resolved) => admitAgentFile(resolved, roots, path));
    if (stats.isDirectory()) throw refusal(`${path} is a folder. Name the files in it.`);
    if (!stats.isFile()) throw refusal(`${path} is not a regular file.`);
    bytes += stats.size;
    if (bytes > MAX_BYTES) {
      const subject = stats.size > MAX_BYTES ? `The file ${path} is` : `With ${path} the files are`;
      throw refusal(`${subject} larger than ${MAX_UPLOAD_MEGABYTES} MB, the limit of one upload.`);
    }
    found.push({ path, real, lastModified: Math.floor(stats.mtimeMs) });
  }
  // Its table is large, and no other command needs it.
  const { lookup } = await import('mime-types');
  return Promise.all(
    found.map(async ({ path, real, lastModified }) => {
      const content = await readFile(real).catch((error) => Promise.reject(unreadable(path, error)));
      const type = lookup(path) || '';
      return { key: randomUUID(), name: basename(path), type, lastModified, size: content.length, content };
    }),
  );
}

/** The bytes of the uploads that are under way. The host can fetch no others. */
export class OfferedFiles {
  readonly #contents = new Map<string, Buffer>();

  async during<T>(files: ReadFile[], call: (described: UploadFile[]) => Promise<T>): Promise<T> {
    for (const { key, content } of files) this.#contents.set(key, content);
    try {
      return await call(files.map(({ content, ...described }) => described));
    } finally {
      for (const { key } of files) this.#contents.delete(key);
    }
  }

  readPiece({ key, at }: FilePiece): string {
    const content = this.#contents.get(key);
    if (!content) throw new TabshotError('CANCELLED', 'The call has ended.');
    return content.toString('base64', at, at + PIECE_BYTES);
  }
}
