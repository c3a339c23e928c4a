import { savedPictureCalls } from '../../protocol/calls/saved-picture.ts';
import { caller } from '../../protocol/rpc/contract.ts';
import { backgroundPort } from './background-port.ts';

const host = caller(savedPictureCalls, backgroundPort);

/** A capture that the person has saved. An extension cannot read files, so the host sends it. */
export async function savedPicture(path: string, as: 'preview' | 'file' | 'png'): Promise<Blob> {
  const text = atob(await host.savedPicture({ path, as }));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes], { type: as === 'png' ? 'image/png' : 'image/jpeg' });
}
