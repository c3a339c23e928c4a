// A session's timeline, film strip and step view, which share the chosen step.
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { SessionSummary, TrailFilter } from '../../../protocol/calls/trail.ts';
import { FilmStrip } from './film-strip.tsx';
import { FilterBar, NoMatch } from './filter-bar.tsx';
import { stepIn, useStepRange } from './model/steps.ts';
import { Loading, Unreadable } from './notice.tsx';
import { StepView } from './step-view.tsx';
import { Timeline } from './timeline.tsx';

const KEY_MOVES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

function useStepKeys(move: (by: number) => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const by = KEY_MOVES[event.key];
      const taken = event.target instanceof Element && event.target.closest('input, select, dialog');
      if (!by || taken || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      move(by);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [move]);
}

export function Review({ session, firstFilter }: { session: SessionSummary; firstFilter: TrailFilter }): VNode {
  const [filter, setFilter] = useState(firstFilter);
  /** Infinity follows the latest step. Until the reader chooses, the first step with a frame is shown. */
  const [chosen, setChosen] = useState<number>();
  const [around, setAround] = useState(0);
  const { value: range, error } = useStepRange(session.id, filter, around);
  const total = range?.total ?? 0;
  const clamp = (index: number): number => Math.max(0, Math.min(index, total - 1));
  const firstFramed = range?.steps.findIndex(({ event, after }) => event.frame || after?.frame) ?? 0;
  const index = clamp(chosen ?? (range?.offset === 0 ? firstFramed : 0));

  useLayoutEffect(() => setAround(chosen === undefined ? 0 : index), [chosen, index]);
  useStepKeys((by) => setChosen((was) => (by === Infinity ? by : clamp(clamp(was ?? index) + by))));
  const refilter = (next: TrailFilter): void => {
    setFilter(next);
    setChosen(undefined);
  };

  return (
    <div class="review">
      <aside>
        <FilterBar filter={filter} sites={session.sites} placeholder="Search this session" onChange={refilter} />
        <Timeline session={session} filter={filter} selected={index} onSelect={setChosen} />
      </aside>
      <div class="viewer">
        {error && <Unreadable error={error} />}
        {!error && !range && <Loading />}
        {!error && range?.total === 0 && <NoMatch onClear={() => refilter({})} />}
        {!error && range && total > 0 && (
          <>
            <StepView step={stepIn(range, index)} />
            <FilmStrip range={range} selected={index} following={chosen === Infinity} onSelect={setChosen} />
          </>
        )}
      </div>
    </div>
  );
}
