// page_inspect: finds the element, has its document say why it looks as it does, and adds the files of its rules.
import type { TargetOrPoint } from '../../../protocol/calls/act.ts';
import type { Inspection } from '../../../protocol/model/inspection.ts';
import { mapStrings } from '../../../protocol/model/json.ts';
import { isClosedTo, isOnSite } from '../../../protocol/model/sites.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { GAP, patternOf } from '../../../protocol/redact/redactor.ts';
import { counted } from '../../../protocol/words/amounts.ts';
import { WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import { findAll, type Match } from '../job/find-target.ts';
import { askEachDocument } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { findAt, findOne, pickOne } from '../job/locate.ts';
import { secretsOf } from '../job/page-secrets.ts';
import { placesOfRules } from '../sources/rule-places.ts';
import { SourceFiles } from '../sources/source-files.ts';
import { componentOf } from './component.ts';

const MAX_COPIES = 40;

/** A hidden element counts when no visible one matches. */
async function findShownOrHidden(job: Job, target: Target): Promise<Match> {
  if ((await findAll(job, target)).length > 0) return findOne(job, target);
  const hidden = await askEachDocument(job, async (document) =>
    (await document.call('findHidden', target, { ms: WHOLE_PAGE_MS })).map((ref) => ({ document, ref })),
  );
  return hidden.flat().length > 0 ? pickOne(hidden.flat(), target) : findOne(job, target);
}

/** The texts of the sheets that the page has from other sites. One that cannot be had is empty. */
async function copyClosedSheets({ document, ref }: Match, files: SourceFiles): Promise<Record<string, string>> {
  const copies: Record<string, string> = {};
  for (;;) {
    const closed = await document.call('closedSheets', { ref, copies }, { ms: WHOLE_PAGE_MS });
    const hasRoom = Object.keys(copies).length + closed.length <= MAX_COPIES;
    const texts = await Promise.all(closed.map((href) => (hasRoom ? files.text(href, /css/) : undefined)));
    for (const [at, href] of closed.entries()) copies[href] = texts[at] ?? '';
    if (!texts.some((text) => text?.includes('@import'))) return copies;
  }
}

export async function inspect(
  job: Job,
  at: TargetOrPoint,
  properties: string[] | undefined,
): Promise<{ inspection: Inspection; warnings: string[] }> {
  const { tab, policy } = job;
  const match = 'point' in at ? await findAt(job, at.point) : await findShownOrHidden(job, at.target);
  const { document, ref } = match;
  // A page's sheets tell only how it looks, so those of a site that the user has yet to allow are read too.
  const files = new SourceFiles(tab.history, job.browserTab.url ?? '', (url) => !isOnSite(url, policy.blockedHosts));
  const copies = await copyClosedSheets(match, files);
  const inspected = await document.call('inspect', { ref, properties, copies }, { ms: WHOLE_PAGE_MS });
  const { problems, styles, rules: _rules, sheets: _sheets, url, viteClient, path: _path, ...element } = inspected;
  const scripts = new SourceFiles(tab.history, job.browserTab.url ?? '', (script) => !isClosedTo(policy, script));
  const [places, component, secrets] = await Promise.all([
    placesOfRules(inspected, { url, viteClient, files, history: tab.history }),
    componentOf({ tabId: tab.id, frameIds: [document.frameId] }, inspected, scripts),
    secretsOf(job).then(patternOf),
  ]);
  await job.enforcePolicy();
  const inspection: Inspection = {
    ...element,
    component,
    problems: problems.map((parts) => parts.map((part) => (typeof part === 'number' ? places[part] : part)).join('')),
    styles: styles.map(({ selector, rule = -1, ...group }) => ({ selector, source: places[rule], ...group })),
  };
  const unread = Object.values(copies).filter((text) => !text).length;
  return {
    inspection: mapStrings(inspection, (text, name) => (name === 'ref' ? text : text.replace(secrets, GAP))),
    warnings: unread
      ? [`${counted(unread, 'style sheet')} of other sites could not be read, so a rule there may be the real cause.`]
      : [],
  };
}
