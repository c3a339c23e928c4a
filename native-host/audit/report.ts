// A session as one HTML file, with no script and nothing to fetch.
import type { FrameRef } from '../../protocol/trail.ts';
import type { SessionSummary, Step } from '../../protocol/trail-calls.ts';
import {
  agentName,
  BLACKOUT_NOTE,
  describe,
  EARLIEST_NOTE,
  type Fact,
  type Side,
  sessionFacts,
  sidesOf,
  stepFacts,
  whyMissing,
} from '../../protocol/trail-words.ts';
import { readDataUrl } from './events.ts';
import { html, type Markup } from './markup.ts';
import { REPORT_STYLE } from './report-style.ts';
import { sessionSteps } from './steps.ts';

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

/** A frame's bytes go into the report once. SVG can show an image again by its id, which `img` cannot. */
async function picture({ id, width, height }: FrameRef, embedded: Set<number>): Promise<Markup | undefined> {
  if (embedded.has(id)) return html`<use href="#frame-${id}"/>`;
  const dataUrl = await readDataUrl(id);
  if (!dataUrl) return undefined;
  embedded.add(id);
  return html`<image id="frame-${id}" width="${width}" height="${height}" href="${{ source: dataUrl }}"/>`;
}

async function figure({ label, event }: Side, embedded: Set<number>): Promise<Markup> {
  const { frame, frameMissing = 'evicted' } = event;
  const { coordinates: point, earliestFrame } = event.eventDetails;
  const caption = html`<figcaption>${label}${earliestFrame && `. ${EARLIEST_NOTE}`}</figcaption>`;
  const image = frame && (await picture(frame, embedded));
  if (!frame || !image) return html`<figure>${caption}<p class="missing">${whyMissing(frameMissing)}</p></figure>`;
  const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;
  const mark =
    point &&
    label !== 'After' &&
    html`<span class="point" style="left:${percent(point.x, frame.width)};top:${percent(point.y, frame.height)}"></span>`;
  return html`<figure>${caption}<label><input type="checkbox" aria-label="Enlarge">
<svg role="img" aria-label="${label}" viewBox="0 0 ${frame.width} ${frame.height}">${image}</svg>${mark}</label></figure>`;
}

async function section(step: Step, number: number, embedded: Set<number>): Promise<Markup> {
  const { event } = step;
  const { verb, subject } = describe(event);
  const { blackout } = event.eventDetails;
  const figures: Markup[] = [];
  for (const side of blackout ? [] : sidesOf(step)) figures.push(await figure(side, embedded));
  return html`<section id="event-${event.id}"${blackout && html` class="blackout"`}>
<time datetime="${event.timestamp}">${utc(event.timestamp)}</time><h2>${number}. ${verb} <bdi>${subject}</bdi></h2>
${facts(stepFacts(step))}<div class="frames">${figures}</div></section>
`;
}

export async function* report(session: SessionSummary): AsyncGenerator<string> {
  yield opening(session).source;
  const embedded = new Set<number>();
  let [number, dark] = [0, false];
  for await (const step of sessionSteps(session.id)) {
    if (step.event.eventDetails.blackout && !dark) {
      dark = true;
      yield html`<aside><strong>Blacked out.</strong> ${BLACKOUT_NOTE}</aside>\n`.source;
    }
    yield (await section(step, ++number, embedded)).source;
  }
  yield '</html>\n';
}
