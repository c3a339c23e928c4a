import type { ExportFormat } from '../../../../protocol/calls/trail.ts';
import type { StoredEvent } from '../../../../protocol/model/trail.ts';
import { loadFrame } from './frames.ts';
import { trail } from './host.ts';

/** The address of the latest download. The browser has taken hold of a blob by the time that another is offered. */
let href: string | undefined;

function offer(name: string, blob: Blob): void {
  if (href) URL.revokeObjectURL(href);
  href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

export async function downloadFrame({ id, sessionId, frame }: StoredEvent): Promise<void> {
  if (frame) offer(`tabshot-${sessionId}-${id}.png`, await (await fetch(await loadFrame(frame.id, 'full'))).blob());
}

export async function downloadExport(
  session: number,
  format: ExportFormat,
  onBytes: (sum: number) => void,
): Promise<void> {
  // The browser can move a blob to disk, which it cannot do with a string.
  const parts: Blob[] = [];
  let bytes = 0;
  const onNote = (text: string): void => {
    const part = new Blob([text]);
    parts.push(part);
    bytes += part.size;
    onBytes(bytes);
  };
  await trail.trailExport({ session, format }, { onNote });
  offer(
    `tabshot-${session}.${format}`,
    new Blob(parts, { type: format === 'json' ? 'application/json' : 'text/html' }),
  );
}
