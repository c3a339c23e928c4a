import type { Subject } from '../../protocol/capture-calls.ts';
import { findAll, notFound } from '../frames/find-target.ts';
import type { PageLink } from '../frames/page-link.ts';
import type { Visit } from '../frames/visit.ts';
import type { Layer } from './scene.ts';
import { WARNINGS } from './warnings.ts';

/** The way to whatever scrolls in a document: a panel, something in a frame, or the document itself. */
async function scrollingLayers(visit: Visit, link: PageLink): Promise<Layer[] | undefined> {
  const { candidates, documentScrolls } = await link.call('searchPanels', null);
  const frames = candidates.some(({ isFrame }) => isFrame) ? await visit.childrenOf(link) : [];
  for (const { ref, isFrame } of candidates) {
    if (!isFrame) return [{ link, subject: { kind: 'panel', ref } }];
    const frame = frames.find(({ owner }) => owner === ref);
    const inner = frame && (await scrollingLayers(visit, frame.link));
    if (inner) return [{ link, subject: { kind: 'frame', ref } }, ...inner];
  }
  return documentScrolls ? [{ link, subject: { kind: 'document' } }] : undefined;
}

/** The documents from the tab down to a subject. `inDocument` says that the subject lies within the top document. */
export async function layersOf(
  visit: Visit,
  subject: Subject,
  inDocument: boolean,
  warnings: Set<string>,
): Promise<Layer[]> {
  if (subject.kind !== 'element') {
    const link = await visit.link();
    return (inDocument ? undefined : await scrollingLayers(visit, link)) ?? [{ link, subject: { kind: 'document' } }];
  }
  const matches = await findAll(visit, subject.target);
  const match = matches[subject.target.nth ?? 0];
  if (!match) throw notFound(subject.target, matches.length);
  if (matches.length > 1 && subject.target.nth === undefined) warnings.add(WARNINGS.several(matches.length));
  const around = (await visit.pathTo(match.link)).map(
    ({ link, owner }): Layer => ({ link, subject: { kind: 'frame', ref: owner } }),
  );
  return [...around, { link: match.link, subject: { kind: 'element', ref: match.ref } }];
}
