// One step, large: what happened, its frames and its details.
import { Fragment, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Step } from '../../../protocol/calls/trail.ts';
import { BLACKOUT_NOTE, sidesOf, stepFacts } from '../../../protocol/calls/trail-words.ts';
import { ChangesView, SwipeView } from './compare.tsx';
import { Icon, IconButton } from './icon.tsx';
import { exactTime } from './model/times.ts';
import { SideBySide } from './side-by-side.tsx';
import { StepIcon, StepWords } from './step-words.tsx';
import { useTrailCommands } from './trail-commands.tsx';

const VIEWS = ['Side by side', 'Changes', 'Swipe'] as const;
type View = (typeof VIEWS)[number];

function Frames({ step, view }: { step: Step; view: View }): VNode {
  const { event, after } = step;
  if (event.eventDetails.blackout) {
    return (
      <div class="blank blacked-out">
        <Icon name="lock" />
        <strong>Blacked out</strong>
        <p>{BLACKOUT_NOTE}</p>
      </div>
    );
  }
  if (view !== 'Side by side' && event.frame && after?.frame) {
    const pair = { before: event.frame, after: after.frame, point: event.eventDetails.coordinates };
    return view === 'Changes' ? <ChangesView key={event.id} {...pair} /> : <SwipeView {...pair} />;
  }
  const sides = sidesOf(step);
  if (sides.length) return <SideBySide key={event.id} sides={sides} />;
  return (
    <div class="blank">
      <Icon name={event.eventType} />
      <p>{event.eventType === 'outcome' ? 'No receipt was kept.' : 'This kind of step is recorded without a frame.'}</p>
    </div>
  );
}

export function StepView({ step }: { step: Step | undefined }): VNode {
  const [view, setView] = useState<View>('Side by side');
  const { askToDelete } = useTrailCommands();
  if (!step) return <section class="step-view" aria-busy="true" />;
  const { event, after } = step;
  const loss = after ? 'Its before and after records' : 'Its record';
  return (
    <section class="step-view" aria-label="Step">
      <header>
        <StepIcon event={event} />
        <h2 class="line" aria-live="polite">
          <StepWords event={event} />
        </h2>
        <time dateTime={event.timestamp}>{exactTime(event.timestamp)}</time>
        {event.frame && after?.frame && (
          <div class="switch">
            {VIEWS.map((name) => (
              <button key={name} type="button" aria-pressed={name === view} onClick={() => setView(name)}>
                {name}
              </button>
            ))}
          </div>
        )}
        <IconButton
          icon="trash"
          label="Delete event"
          onClick={() => askToDelete({ what: { step: event.id }, title: 'Delete this event?', loss })}
        />
      </header>
      <Frames step={step} view={view} />
      <dl>
        {stepFacts(step).map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    </section>
  );
}
