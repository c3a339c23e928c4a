import { readFile } from 'node:fs/promises';
import { savedPictureCalls } from '../../../protocol/calls/saved-picture.ts';
import { shrunk } from '../../../protocol/model/sizing.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { DEFAULT_QUALITY } from '../../tools/picture.ts';
import { encode, inspect } from './codec.ts';

/** Twice the popup's width. */
const PREVIEW_WIDTH = 640;

/** The files that the person saved from the browser through this host. The extension may read these and no others. */
export class PersonCaptures {
  readonly paths = new Set<string>();

  readonly routes: Routes = routes(savedPictureCalls, {
    savedPicture: async ({ path, as }) => {
      const file = await this.#read(path);
      if (as === 'file') return file.toString('base64');
      const size = await inspect(file);
      const { bytes } = await (as === 'png'
        ? encode(file, size, 'png', 100)
        : encode(file, shrunk(size, Math.min(1, PREVIEW_WIDTH / size.width)), 'jpeg', DEFAULT_QUALITY));
      return bytes.toString('base64');
    },
  });

  async #read(path: string): Promise<Buffer> {
    if (!this.paths.has(path))
      throw new TabshotError('INVALID_INPUT', 'tabshot shows only its recent captures. Open this one from its folder.');
    return readFile(path).catch(() => {
      throw new TabshotError('INVALID_INPUT', 'The file has been moved or deleted.');
    });
  }
}
