// One line that says what happened in a step, for the dashboard, the report and the terminal. All of it is plain text.
import type { EventDetails, EventType, TrailElement, TrailEvent } from '../model/trail.ts';
import { counted, shortened } from './amounts.ts';

/** The singular and the plural of each type of event. */
export const EVENT_NOUNS: Record<EventType, [string, string]> = {
  click: ['click', 'clicks'],
  dblclick: ['double click', 'double clicks'],
  rightclick: ['right click', 'right clicks'],
  input: ['field filled', 'fields filled'],
  key: ['key press', 'key presses'],
  hover: ['hover', 'hovers'],
  drag: ['drag', 'drags'],
  upload: ['upload', 'uploads'],
  script: ['script', 'scripts'],
  dialog: ['dialog', 'dialogs'],
  page_read: ['page', 'pages'],
  token_fill: ['secret', 'secrets'],
  spend: ['spend', 'spends'],
  handoff: ['handoff', 'handoffs'],
  outcome: ['outcome', 'outcomes'],
};

/** A line in a list has room for this much of a typed text or a dialog's message. */
export const BRIEF_CHARS = 60;

const ELEMENT_NOUNS: Record<string, string> = {
  a: 'a link',
  button: 'a button',
  select: 'a list',
  textarea: 'a text field',
  input: 'a field',
  checkbox: 'a checkbox',
  radio: 'a radio button',
  file: 'a file field',
  img: 'an image',
  svg: 'an icon',
  canvas: 'a canvas',
  video: 'a video',
  iframe: 'a frame',
  body: 'the page',
  html: 'the page',
};

const quoted = (text: string): string => `“${text}”`;

/** Such as `button#pay.primary`. */
export function elementPath({ tag, id, className }: TrailElement): string {
  const classes = className?.split(/\s+/).filter(Boolean) ?? [];
  return [tag.toLowerCase() + (id ? `#${id}` : ''), ...classes].join('.');
}

/** An element's own words, or else what kind of thing it is. Text that is typed outside a form field is in an editor. */
function elementWords(element: TrailElement, typedIn = false): string {
  const tag = element.tag.toLowerCase();
  const isEditor = typedIn && !/^(input|textarea|select)$/.test(tag);
  const text = element.text?.trim();
  if (text && !/^(body|html)$/.test(tag)) return quoted(text);
  const noun = isEditor ? 'an editor' : (tag === 'input' && ELEMENT_NOUNS[element.type ?? '']) || ELEMENT_NOUNS[tag];
  const name = element.name || element.id;
  if (!noun) return `an element (${shortened(elementPath(element), 40)})`;
  return name ? `${noun} (${name})` : noun;
}

function targetWords({ element, row, purpose }: EventDetails, typedIn = false): string {
  if (!element) return purpose ?? '';
  return elementWords(element, typedIn) + (row ? ` in ${quoted(row)}` : '');
}

type Words = [verb: string, subject: string];

const phrase = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' ');

/** For a checkbox, radio button or switch. Older records have no `checked`, only the field's type and value. */
function switchVerb({ checked, element, inputValue }: EventDetails): string | undefined {
  const isBox = /^(checkbox|radio)$/.test(element?.type ?? '') && inputValue !== null;
  const wanted = checked ?? (isBox ? inputValue === 'true' : undefined);
  if (wanted === undefined) return undefined;
  return `${inputValue === `${wanted}` ? 'Switched' : 'Tried to switch'} ${wanted ? 'on' : 'off'}`;
}

function inputWords(details: EventDetails, maxChars: number): Words {
  const switched = switchVerb(details);
  if (switched) return [switched, targetWords(details)];
  const { inputValue, element } = details;
  const field = targetWords(details, true);
  if (inputValue === '') return ['Cleared', field];
  const text = inputValue && quoted(shortened(inputValue, maxChars));
  return element?.tag.toLowerCase() === 'select'
    ? ['Chose', phrase(text, field && `in ${field}`)]
    : ['Typed', phrase(text, field && `into ${field}`)];
}

function uploadWords(details: EventDetails, maxChars: number): Words {
  const { files = [] } = details;
  const names = files.map(quoted).join(', ');
  const field = targetWords(details);
  const what = files.length > 1 && names.length > maxChars ? counted(files.length, 'file') : names;
  return [details.cutShort ? 'Tried to upload' : 'Uploaded', phrase(what, field && `through ${field}`)];
}

function dialogWords({ dialog, inputValue }: EventDetails, maxChars: number): Words {
  if (!dialog) return ['Answered', 'a dialog'];
  const { type, message, accepted, unanswered } = dialog;
  const question = message ? quoted(shortened(message, maxChars)) : 'a dialog';
  if (unanswered === 'shown') return ['Left to the user', question];
  if (unanswered) return ['Dismissed', `${question}, which the agent had left open`];
  if (type === 'beforeunload') return [accepted ? 'Left the page' : 'Stayed on the page', 'when asked “Leave site?”'];
  if (type === 'alert') return ['Closed the alert', message && question];
  if (accepted && inputValue) return ['Answered', `${quoted(shortened(inputValue, maxChars))} to ${question}`];
  return [accepted ? 'Confirmed' : 'Cancelled', question];
}

function readingVerb(tool = ''): string {
  if (tool === 'page_console') return 'Read the console of';
  if (tool === 'page_requests') return 'Read the requests of';
  return /^page_(screenshot|snapshot|scroll|steps|inspect|picked)$/.test(tool) ? 'Looked at' : 'Opened';
}

/** What happened, and to what. Only the subject can hold a page's or an agent's text, which `maxChars` shortens. */
export function describe(
  event: Pick<TrailEvent, 'eventType' | 'eventDetails' | 'title' | 'url'>,
  maxChars = Infinity,
): { verb: string; subject: string } {
  const details = event.eventDetails;
  const { inputValue, to, tool, tokenKind = '', status, total = '', cutShort } = details;
  const target = targetWords(details);
  const clicked = phrase(target, inputValue ? `(${inputValue})` : undefined);
  const words: Record<EventType, () => Words> = {
    click: () => ['Clicked', clicked],
    dblclick: () => ['Double-clicked', clicked],
    rightclick: () => ['Right-clicked', clicked],
    input: () => inputWords(details, maxChars),
    key: () => ['Pressed', inputValue ?? 'a key'],
    hover: () => ['Hovered over', target || 'the page'],
    drag: () => ['Dragged', phrase(target, to?.element && `onto ${elementWords(to.element)}`)],
    upload: () => uploadWords(details, maxChars),
    script: () => ['Ran the script', quoted(shortened(inputValue ?? '', maxChars))],
    dialog: () => dialogWords(details, maxChars),
    page_read: () => [readingVerb(tool), event.title || event.url || 'a page'],
    token_fill: () => ['Filled a secret', tokenKind],
    spend: () => ['Used a card', total],
    handoff: () => ['Handed over to the user', ''],
    outcome: () => [status === 'confirmed' ? 'Reported success' : 'Reported failure', total],
  };
  const [verb, subject] = words[event.eventType]();
  const unfinished = cutShort && event.eventType !== 'upload';
  return { verb: unfinished ? `Began to ${event.eventType === 'drag' ? 'drag' : 'click'}` : verb, subject };
}
