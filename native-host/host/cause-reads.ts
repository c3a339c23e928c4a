// page_inspect, page_requests and page_picked. Like the calls in reads.ts, each checks the site and tells the trail.
import type { PageName, TargetOrPoint } from '../../protocol/calls/act.ts';
import type { Inspection } from '../../protocol/model/inspection.ts';
import { mapStrings } from '../../protocol/model/json.ts';
import { hostOf } from '../../protocol/model/sites.ts';
import { redactPage, redactText } from '../../protocol/redact/redactor.ts';
import type { InspectAnswer, PickedAnswer, RequestsAnswer } from '../tools/cause-answers.ts';
import type { ToolResult } from '../tools/context.ts';
import { DEFAULT_QUALITY } from '../tools/picture.ts';
import { type AdmittedCall, type CallInTab, noteTab } from './admitted-call.ts';
import { requestDetails, requestList } from './causes/requests.ts';
import { fitInline } from './image/inline.ts';
import { stacked } from './image/picks.ts';
import { pageWasRead } from './reads.ts';

const NONE_PICKED =
  'The user has pointed at nothing since the last call. They can, with "Point for your agent" in the popup of tabshot\'s toolbar button.';
const ON_BLOCKED_SITE = 'The user has also pointed at a site that they have since closed to agents.';
const AS_PICKED =
  'Each element is told and pictured as it was when the user pointed at it. The picture has them in order from the top, each in a blue frame.';

/** Refs are tabshot's own, and the names that a build tool makes up look like keys and are none. */
const publicInspection = (inspection: Inspection, { url }: PageName): Inspection =>
  mapStrings(inspection, (text, name) => (/^(ref|classes|selector)$/.test(name) ? text : redactText(text, url)));

export async function inspect(
  at: TargetOrPoint,
  properties: string[] | undefined,
  call: CallInTab,
): Promise<InspectAnswer> {
  const { extension, scope, signal } = call;
  const { inspection, page, warnings } = await extension.inspect({ ...scope, at, properties }, { signal });
  const read = await pageWasRead(call.call.name, page, call);
  return { ...publicInspection(inspection, page), warnings: [...warnings, ...read.warnings] };
}

export async function readRequests(
  { match, id }: { match?: string; id?: number },
  call: CallInTab,
): Promise<RequestsAnswer> {
  const { extension, scope, session, signal } = call;
  const history = await extension.readRequests({ ...scope, id }, { signal });
  const read = await pageWasRead(call.call.name, history.page, call);
  const names = session.recorder?.sensitiveFieldNames;
  const answer = id === undefined ? requestList(history, match, names) : requestDetails(history, names);
  return { ...answer, warnings: [...answer.warnings, ...read.warnings] };
}

/** A pick is the user's yes to its site, for the session that takes it. */
export async function takePicks(admitted: AdmittedCall): Promise<ToolResult<PickedAnswer>> {
  const { browser, session, policy, config, delivery, call, signal } = admitted;
  const waiting = browser.picks.waiting.filter(({ page }) => !policy.isBlocked(page.url));
  const blocked = waiting.length < browser.picks.waiting.length ? [ON_BLOCKED_SITE] : [];
  if (waiting.length === 0) return { answer: { elements: [], warnings: blocked.length ? blocked : [NONE_PICKED] } };
  const whole = await stacked(waiting.map(({ pixels }) => pixels));
  const picture = delivery.inline ? await fitInline(whole, DEFAULT_QUALITY, false) : whole;
  // Nothing fails after this, so the user's notes are not lost.
  signal.throwIfAborted();
  browser.picks.drop(waiting.map(({ id }) => id));
  const warnings = [AS_PICKED, ...blocked];
  for (const { tab, page, warnings: own } of waiting) {
    session.controlled?.questions?.approve(hostOf(page.url) ?? '');
    noteTab(admitted, tab);
    warnings.push(...own, ...((await policy.recorder?.firstRead(call.name, tab, page)) ?? []));
  }
  if (session.controlled) browser.control.enter(session.controlled, config);
  const elements = waiting.map(({ tab, page, note, inspection }) => ({
    note,
    tab,
    ...redactPage(page),
    ...publicInspection(inspection, page),
  }));
  return { answer: { elements, warnings: [...new Set(warnings)] }, picture };
}
