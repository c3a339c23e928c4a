// A session as one HTML file, with no script and nothing to fetch.

import type { SessionSummary, Step } from '../../../protocol/calls/trail.ts';
import {
  agentName,
  BLACKOUT_NOTE,
  describe,
  EARLIEST_NOTE,
  type Fact,
  markOf,
  type Side,
  sessionFacts,
  sidesOf,
  stepFacts,
  whyMissing,
} from '../../../protocol/calls/trail-words.ts';
import type { FrameRef } from '../../../protocol/model/trail.ts';
import { dataUrlPieces, readFrame } from '../events.ts';
import { sessionSteps } from '../steps.ts';
import { html, type Markup } from './markup.ts';
import { REPORT_STYLE } from './report-style.ts';

const facts = (list: Fact[]): Markup =>
  html`<dl>${list.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;

const utc = (timestamp: string): string => `${timestamp.slice(0, 19).replace('T', ' ')} UTC`;

function opening(session: SessionSummary): Markup {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>tabshot session ${session.id}</title>
${REPORT_STYLE}
<header><h1>${agentName(session)}</h1>
${facts([['Session', `${session.id}`], ['Started', utc(session.startedAt)], ...sessionFacts(session)])}</header>
`;
}

/** Writes a frame's bytes the first time that it is needed. */
async function* embed({ id, width, height }: FrameRef, embedded: Set<number>): AsyncGenerator<string> {
  const png = !embedded.has(id) && (await readFrame(id));
  if (!png) return;
  embedded.add(id);
  yield html`<svg class="store"><image id="frame-${id}" width="${width}" height="${height}" href="`.source;
  yield* dataUrlPieces(png);
  yield '"/></svg>\n';
}

/** SVG can show one image in several places, which `img` cannot. */
function figure(side: Side, embedded: Set<number>): Markup {
  const { frame, frameMissing = 'evicted', eventDetails } = side.event;
  const caption = html`<figcaption>${side.label}${eventDetails.earliestFrame && `. ${EARLIEST_NOTE}`}</figcaption>`;
  if (!frame || !embedded.has(frame.id)) {
    return html`<figure>${caption}<p class="missing">${whyMissing(frameMissing)}</p></figure>`;
  }
  const { id, width, height } = frame;
  const point = markOf(side);
  const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;
  const mark =
    point && html`<span class="point" style="left:${percent(point.x, width)};top:${percent(point.y, height)}"></span>`;
  return html`<figure>${caption}<label><input type="checkbox" aria-label="Enlarge">
<svg role="img" aria-label="${side.label}" viewBox="0 0 ${width} ${height}"><use href="#frame-${id}"/></svg>${mark}</label></figure>`;
}

function section(step: Step, number: number, embedded: Set<number>): Markup {
  const { event } = step;
  const { verb, subject } = describe(event);
  const { blackout } = event.eventDetails;
  return html`<section id="event-${event.id}"${blackout && html` class="blackout"`}>
<time datetime="${event.timestamp}">${utc(event.timestamp)}</time><h2>${number}. ${verb} <bdi>${subject}</bdi></h2>
${facts(stepFacts(step))}<div class="frames">${!blackout && sidesOf(step).map((side) => figure(side, embedded))}</div></section>
`;
}

export async function* report(session: SessionSummary): AsyncGenerator<string> {
  yield opening(session).source;
  const embedded = new Set<number>();
  let [number, blackoutNoted] = [0, false];
  for await (const step of sessionSteps(session.id)) {
    if (step.event.eventDetails.blackout && !blackoutNoted) {
      blackoutNoted = true;
      yield html`<aside><strong>Blacked out.</strong> ${BLACKOUT_NOTE}</aside>\n`.source;
    }
    for (const frame of [step.event.frame, step.after?.frame]) if (frame) yield* embed(frame, embedded);
    yield section(step, ++number, embedded).source;
  }
  yield '</html>\n';
}
