import type { VNode } from 'preact';
import type { SessionSummary, TrailFilter } from '../../../protocol/calls/trail.ts';
import { agentName, browserWords, counted, duration } from '../../../protocol/calls/trail-words.ts';
import { Badges } from './badges.tsx';
import { Icon } from './icon.tsx';
import { trail, useAnswer } from './model/host.ts';
import { clockTime, dayOf } from './model/times.ts';
import { Loading, Notice, Unreadable } from './notice.tsx';
import { Review } from './review.tsx';
import { DeleteSession } from './session-list.tsx';
import { useTrailCommands } from './trail-commands.tsx';

const LIST = '/dashboard.html#';

function Heading({ session }: { session: SessionSummary }): VNode {
  const { saveExport } = useTrailCommands();
  const { id, startedAt } = session;
  const facts = [
    `${dayOf(startedAt)}, ${clockTime(startedAt)}`,
    duration(startedAt, session.lastEventAt),
    counted(session.frames, 'frame'),
    browserWords(session),
    `Session ${id}`,
  ];
  return (
    <header>
      <a class="button quiet" href={LIST} title="All sessions" aria-label="All sessions">
        <Icon name="back" />
      </a>
      <div class="about">
        <div class="headline">
          <h1>{agentName(session)}</h1>
          <Badges session={session} />
        </div>
        <p class="line">{facts.join(' · ')}</p>
      </div>
      <div class="actions">
        <button type="button" onClick={() => saveExport(id, 'html')}>
          <Icon name="download" />
          HTML report
        </button>
        <button type="button" onClick={() => saveExport(id, 'json')}>
          <Icon name="download" />
          JSON
        </button>
        <DeleteSession session={session} onDone={() => location.hash === `#${id}` && location.replace(LIST)} />
      </div>
    </header>
  );
}

export function SessionView({ id, listFilter }: { id: number; listFilter: TrailFilter }): VNode {
  const { value: session, error } = useAnswer({ session: id }, (question) => trail.trailSession(question));
  if (session === undefined) return error ? <Unreadable error={error} /> : <Loading />;
  if (session === null) {
    return (
      <Notice icon="missing" title="This session is not in the trail">
        <p>It may have been deleted.</p>
        <a class="button" href={LIST}>
          All sessions
        </a>
      </Notice>
    );
  }
  // The search that found the session goes on inside it, unless it was for the agent's name.
  const byName = session.agent.toLowerCase().includes(listFilter.text?.trim().toLowerCase() ?? '');
  return (
    <main class="session-view">
      <Heading session={session} />
      <Review session={session} firstFilter={byName ? { ...listFilter, text: '' } : listFilter} />
    </main>
  );
}
