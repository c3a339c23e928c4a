import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SessionSummary, Step, TrailFilter } from '../../../protocol/calls/trail.ts';
import { sidesOf } from '../../../protocol/words/frames.ts';
import { BRIEF_CHARS, describe } from '../../../protocol/words/steps.ts';
import { Icon } from './icon.tsx';
import { indexes, ROW_HEIGHT, ROWS_IN_VIEW, stepIn, useStepRange } from './model/steps.ts';
import { elapsed } from './model/times.ts';
import { StepIcon, StepWords } from './step-words.tsx';

const SPARE_ROWS = 6;

function StepSummary({ step, startedAt }: { step: Step; startedAt: string }): VNode {
  const { event } = step;
  const { blackout } = event.eventDetails;
  const lacksFrame = !blackout && sidesOf(step).some((side) => !side.event.frame && !side.event.frameDue);
  const { verb, subject } = describe(event, BRIEF_CHARS);
  return (
    <>
      <StepIcon event={event} />
      <span class="about">
        <span class="line" title={`${verb} ${subject}`}>
          <StepWords event={event} />
        </span>
        <span class="line place">
          {blackout && <Icon name="lock" />}
          {blackout && 'Blacked out '}
          {lacksFrame && <span class="lacking">Frame missing </span>}
          <bdi>{event.url.replace(/^https?:\/\//, '')}</bdi>
        </span>
      </span>
      <time dateTime={event.timestamp}>{elapsed(startedAt, event.timestamp)}</time>
    </>
  );
}

interface Props {
  session: SessionSummary;
  filter: TrailFilter;
  selected: number;
  onSelect: (index: number) => void;
}

/** Only the rows near the view exist, so its length costs nothing. */
export function Timeline({ session, filter, selected, onSelect }: Props): VNode {
  const list = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const { value: range } = useStepRange(session.id, filter, topRow);
  const total = range?.total ?? 0;
  const end = Math.min(total, topRow + ROWS_IN_VIEW + 1);

  useLayoutEffect(() => {
    const box = list.current;
    if (!box) return;
    const [lowest, highest] = [(selected + 2) * ROW_HEIGHT - box.clientHeight, (selected - 1) * ROW_HEIGHT];
    const nearest = Math.min(Math.max(box.scrollTop, lowest), highest);
    // After a jump, the steps on both sides are of interest.
    box.scrollTop = Math.abs(nearest - box.scrollTop) > 2 * ROW_HEIGHT ? (lowest + highest) / 2 : nearest;
  }, [selected, total > selected, range?.filterKey]);

  return (
    <div
      ref={list}
      class="timeline"
      role="listbox"
      tabIndex={0}
      aria-label="Timeline"
      aria-activedescendant={`step-${selected}`}
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <div style={{ height: total * ROW_HEIGHT }}>
        {indexes(Math.max(0, topRow - SPARE_ROWS), end).map((index) => {
          const step = stepIn(range, index);
          return (
            <button
              key={index}
              id={`step-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              class={step?.event.eventDetails.blackout ? 'step blackout' : 'step'}
              style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
              aria-selected={index === selected}
              aria-posinset={index + 1}
              aria-setsize={total}
              onClick={() => {
                onSelect(index);
                list.current?.focus({ preventScroll: true });
              }}
            >
              {step && <StepSummary step={step} startedAt={session.startedAt} />}
            </button>
          );
        })}
      </div>
    </div>
  );
}
