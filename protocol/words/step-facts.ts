// The details of a step, as a list of names and values.
import type { Step } from '../calls/trail.ts';
import type { Point } from '../model/geometry.ts';
import type { TrailElement } from '../model/trail.ts';
import { BRIEF_CHARS, elementPath } from './steps.ts';

export type Fact = [name: string, value: string];

export const knownFacts = (facts: Record<string, string | false | null | undefined>): Fact[] =>
  Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));

/** Whether `longer` is `shorter` with text put in at one place. */
function isInsertion(shorter: string, longer: string): boolean {
  let same = 0;
  while (same < shorter.length && shorter[same] === longer[same]) same++;
  return longer.length >= shorter.length && longer.endsWith(shorter.slice(same));
}

/** What a field held on the way and lost again. The values between, each a keystroke apart, tell nothing more. */
export function replacedTexts(values: string[]): string[] {
  return values.filter((value, index) => {
    const [previous, next] = [values[index - 1], values[index + 1]];
    const isLeftOver = previous !== undefined && previous !== value && isInsertion(value, previous);
    return next !== undefined && !isInsertion(value, next) && !isLeftOver;
  });
}

function elementFact(element: TrailElement | null | undefined): string | undefined {
  if (!element) return undefined;
  const { type, name } = element;
  return [elementPath(element), type && `type=${type}`, name && `name=${name}`].filter(Boolean).join(' ');
}

const pointFact = (point: Point | null | undefined): string | undefined =>
  point ? `${Math.round(point.x)}, ${Math.round(point.y)}` : undefined;

/** A text that the step's own line cannot show whole. */
const unlessBrief = (text: string | null | undefined): string | false =>
  !!text && (text.length > BRIEF_CHARS || text.includes('\n')) && text;

/** The texts of a step in full. They go above its frames. */
export function stepTexts({ event }: Step): Fact[] {
  const { inputValue, inputValues = [], dialog } = event.eventDetails;
  return knownFacts({
    Question: unlessBrief(dialog?.message),
    [event.eventType === 'script' ? 'Script' : 'Text']: unlessBrief(inputValue),
    'Typed and replaced': replacedTexts(inputValues).join('\n'),
  });
}

export function stepFacts({ event, after }: Step): Fact[] {
  const { element, row, coordinates, to, files, tool, purpose, tokenKind, total } = event.eventDetails;
  return knownFacts({
    Files: files?.join('\n'),
    Page: event.title,
    Address: event.url,
    'Led to': after?.url !== event.url && after?.url,
    Row: row,
    Element: elementFact(element),
    Point: pointFact(coordinates),
    'Dropped on': [elementFact(to?.element), pointFact(to?.coordinates)].filter(Boolean).join(' at '),
    Tool: tool === 'script' ? 'A script: an agent’s, or the page’s own' : tool,
    Control: purpose,
    Secret: tokenKind,
    Total: total,
    Event: after ? `${event.id} and ${after.id}` : `${event.id}`,
  });
}
