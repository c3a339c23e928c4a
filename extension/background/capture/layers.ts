import type { Subject } from '../../../protocol/calls/capture.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import { findAll, notFound } from '../tabs/find-target.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import type { Layer } from './frame-chain.ts';
import { WARNINGS } from './warnings.ts';

/** The way to whatever scrolls in a document: a panel, something in a frame, or the document itself. */
async function scrollingLayers(connection: TabConnection, link: PageConnection): Promise<Layer[] | undefined> {
  const { candidates, documentScrolls } = await link.call('searchPanels', null);
  const frames = candidates.some(({ isFrame }) => isFrame) ? await connection.childrenOf(link) : [];
  for (const { ref, isFrame } of candidates) {
    if (!isFrame) return [{ link, subject: { kind: 'panel', ref } }];
    const frame = frames.find(({ owner }) => owner === ref);
    const inner = frame && (await scrollingLayers(connection, frame.link));
    if (inner) return [{ link, subject: { kind: 'frame', ref } }, ...inner];
  }
  return documentScrolls ? [{ link, subject: { kind: 'document' } }] : undefined;
}

/** The documents from the tab down to a subject. `inDocument` says that the subject lies within the top document. */
export async function layersOf(
  connection: TabConnection,
  subject: Subject,
  inDocument: boolean,
  warnings: Set<string>,
): Promise<Layer[]> {
  if (subject.kind !== 'element') {
    const link = await connection.link();
    return (
      (inDocument ? undefined : await scrollingLayers(connection, link)) ?? [{ link, subject: { kind: 'document' } }]
    );
  }
  const matches = await findAll(connection, subject.target);
  const match = matches[subject.target.nth ?? 0];
  if (!match) throw notFound(subject.target, matches.length);
  if (matches.length > 1 && subject.target.nth === undefined) warnings.add(WARNINGS.several(matches.length));
  const around = (await connection.pathTo(match.link)).map(
    ({ link, owner }): Layer => ({ link, subject: { kind: 'frame', ref: owner } }),
  );
  return [...around, { link: match.link, subject: { kind: 'element', ref: match.ref } }];
}
