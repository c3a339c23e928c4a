// How the dashboard, the report and the terminal put the trail into words. All of it is plain text.

import type { Point } from '../model/geometry.ts';
import {
  EVENT_TYPES,
  type EventDetails,
  type EventType,
  type FrameMissing,
  type StoredEvent,
  type TrailElement,
  type TrailEvent,
} from '../model/trail.ts';
import { ERROR_CODES } from '../rpc/errors.ts';
import type { SessionSummary, Step } from './trail.ts';

/** The singular and the plural of each type of event. */
export const EVENT_NOUNS: Record<EventType, [string, string]> = {
  click: ['click', 'clicks'],
  dblclick: ['double click', 'double clicks'],
  rightclick: ['right click', 'right clicks'],
  input: ['text entry', 'text entries'],
  key: ['key press', 'key presses'],
  page_read: ['page', 'pages'],
  token_fill: ['secret', 'secrets'],
  spend: ['spend', 'spends'],
  handoff: ['handoff', 'handoffs'],
  outcome: ['outcome', 'outcomes'],
};

export const BLACKOUT_NOTE =
  'A secret was filled or the user took over. From there on, no frame and no text of the page was kept.';
export const EARLIEST_NOTE =
  'Another agent acted here, so this frame was taken as early as possible and may show the effect.';

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

export function duration(from: string, to: string): string {
  const seconds = Math.max(0, Math.round((Date.parse(to) - Date.parse(from)) / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** Such as `button#pay.primary`. */
export function elementPath({ tag, id, className }: TrailElement): string {
  const classes = className?.split(/\s+/).filter(Boolean) ?? [];
  return [tag.toLowerCase() + (id ? `#${id}` : ''), ...classes].join('.');
}

function control({ eventDetails: { element, purpose } }: TrailEvent): string {
  if (!element) return purpose ?? '';
  const text = element.text?.trim();
  return text ? `“${text}”` : element.name || element.id || element.tag.toLowerCase();
}

const LOOKING_TOOLS = /^page_(screenshot|snapshot|console)$/;

/** For a checkbox, radio button or switch. Older records have no `checked`, only the field's type and value. */
function switchWords({ checked, element, inputValue }: EventDetails): string | undefined {
  const isBox = /^(checkbox|radio)$/.test(element?.type ?? '') && inputValue !== null;
  const wanted = checked ?? (isBox ? inputValue === 'true' : undefined);
  if (wanted === undefined) return undefined;
  return `${inputValue === `${wanted}` ? 'Switched' : 'Tried to switch'} ${wanted ? 'on' : 'off'}`;
}

/** What happened, and to what. Only the subject can hold a page's or an agent's text. */
export function describe(event: TrailEvent): { verb: string; subject: string } {
  const { inputValue, tool, tokenKind = '', status, total = '' } = event.eventDetails;
  const on = control(event);
  const typed = [inputValue && `“${inputValue}”`, on && `into ${on}`].filter(Boolean).join(' ');
  const switched = switchWords(event.eventDetails);
  const words: Record<EventType, [string, string]> = {
    click: ['Clicked', on],
    dblclick: ['Double-clicked', on],
    rightclick: ['Right-clicked', on],
    input: switched ? [switched, on] : inputValue === '' ? ['Cleared', on] : ['Typed', typed],
    key: ['Pressed', inputValue ?? 'a key'],
    page_read: [LOOKING_TOOLS.test(tool ?? '') ? 'Looked at' : 'Opened', event.title || event.url || 'a page'],
    token_fill: ['Filled a secret', tokenKind],
    spend: ['Used a card', total],
    handoff: ['Handed over to the user', ''],
    outcome: [status === 'confirmed' ? 'Reported success' : 'Reported failure', total],
  };
  const [verb, subject] = words[event.eventType];
  return { verb: event.eventDetails.cutShort ? 'Began to click' : verb, subject };
}

export function whyMissing(reason: FrameMissing): string {
  if (reason === 'blackout') return 'Blacked out, so that no secret is in the trail.';
  if (reason === 'evicted') return 'Removed to make room for newer frames (audit.maxFrames).';
  if (reason === 'TIMEOUT') return 'The frame did not come in time, or the host stopped first (TIMEOUT).';
  return `${ERROR_CODES[reason].replaceAll('`', '').replace(/\.( .*)?$/, '')} (${reason}).`;
}

export interface Side {
  label: 'Before' | 'Earliest frame' | 'After' | 'Receipt';
  event: StoredEvent;
}

function sideLabel({ eventType, eventDetails }: TrailEvent): Side['label'] {
  if (eventType === 'outcome') return 'Receipt';
  if (eventType === 'input' || eventDetails.actionType.endsWith('_result')) return 'After';
  return eventDetails.earliestFrame ? 'Earliest frame' : 'Before';
}

/** The records of a step that have a frame or should have had one. */
export function sidesOf({ event, after }: Step): Side[] {
  return (after ? [event, after] : [event])
    .filter(({ frame, frameMissing }) => frame || frameMissing)
    .map((record) => ({ label: sideLabel(record), event: record }));
}

/** Where to mark the click. By the after frame, the page may have moved. */
export const markOf = ({ label, event }: Side): Point | null =>
  label === 'After' ? null : event.eventDetails.coordinates;

export function outcomeWords({ status, total }: NonNullable<SessionSummary['outcome']>): string {
  return [status === 'confirmed' ? 'Confirmed' : 'Failed', total].filter(Boolean).join(' · ');
}

export const agentName = ({ agent, source }: SessionSummary): string =>
  agent.trim() || (source === 'watched' ? 'Recorded tab' : 'Unnamed agent');

export function stepCounts({ steps }: SessionSummary): string[] {
  return EVENT_TYPES.flatMap((type) => (steps[type] ? [counted(steps[type], ...EVENT_NOUNS[type])] : []));
}

export function browserWords({ browser, private: isPrivate }: SessionSummary): string {
  return `${browser.charAt(0).toUpperCase()}${browser.slice(1)}${isPrivate ? ', private' : ''}`;
}

export type Fact = [name: string, value: string];

const known = (facts: Record<string, string | false | null | undefined>): Fact[] =>
  Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));

export function sessionFacts(session: SessionSummary): Fact[] {
  return known({
    Duration: duration(session.startedAt, session.lastEventAt),
    Browser: browserWords(session),
    Source: session.source === 'watched' && 'A recorded tab, driven by another agent',
    Sites: session.sites.join(', '),
    Steps: stepCounts(session).join(', '),
    Outcome: session.outcome && outcomeWords(session.outcome),
  });
}

export function stepFacts({ event, after }: Step): Fact[] {
  const { element, coordinates, inputValues = [], tool, purpose, tokenKind, total } = event.eventDetails;
  const traits = element && [element.type && `type=${element.type}`, element.name && `name=${element.name}`];
  return known({
    Page: event.title,
    Address: event.url,
    'Led to': after?.url !== event.url && after?.url,
    Element: element && [elementPath(element), ...(traits ?? [])].filter(Boolean).join(' '),
    Point: coordinates && `${Math.round(coordinates.x)}, ${Math.round(coordinates.y)}`,
    Sequence: inputValues.length > 1 && inputValues.join(' → '),
    Tool: tool,
    Control: purpose,
    Secret: tokenKind,
    Total: total,
    Record: after ? `${event.id} and ${after.id}` : `${event.id}`,
  });
}
