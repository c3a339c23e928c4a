import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { SessionSummary, TrailFilter } from '../../../protocol/calls/trail.ts';
import { agentName, browserWords, counted, duration, stepCounts } from '../../../protocol/calls/trail-words.ts';
import { Badges } from './badges.tsx';
import { FilterBar, isFiltered, NoMatch } from './filter-bar.tsx';
import { Icon, IconButton } from './icon.tsx';
import { trail, useAnswer } from './model/host.ts';
import { clockTime, dayOf } from './model/times.ts';
import { Loading, Notice, Unreadable } from './notice.tsx';
import { Thumbnail } from './picture.tsx';
import { useTrailCommands } from './trail-commands.tsx';

const PAGE_SIZE = 24;

/** Where the reader is in the list. It is kept while they look at a session. */
export interface ListPlace {
  filter: TrailFilter;
  page: number;
}

export function DeleteSession({ session, onDone }: { session: SessionSummary; onDone?: () => void }): VNode {
  const { askToDelete } = useTrailCommands();
  const loss = `Its ${counted(session.events, 'record')}, frames included,`;
  const ask = (): void => askToDelete({ what: { session: session.id }, title: 'Delete this session?', loss, onDone });
  return <IconButton icon="trash" label="Delete session" onClick={ask} />;
}

function Row({ session }: { session: SessionSummary }): VNode {
  const { sites, thumbnail, startedAt } = session;
  return (
    <li class="session">
      <a href={`#${session.id}`}>
        <span class={`thumbnail ${session.blackout && !thumbnail ? 'blacked-out' : ''}`}>
          {thumbnail ? <Thumbnail frame={thumbnail} /> : <Icon name={session.blackout ? 'lock' : 'page_read'} />}
        </span>
        <span class="about">
          <span class="headline">
            <strong>{agentName(session)}</strong>
            <Badges session={session} />
          </span>
          <span class="line">
            <bdi class="site">{sites[0]}</bdi>
            {sites.length > 1 && <span title={sites.join('\n')}> +{sites.length - 1}</span>}
            <bdi class="title">{session.title}</bdi>
          </span>
          <span class="line counts">{[...stepCounts(session), counted(session.frames, 'frame')].join(' · ')}</span>
        </span>
        <span class="when">
          <time dateTime={startedAt}>{clockTime(startedAt)}</time>
          <span>{duration(startedAt, session.lastEventAt)}</span>
          <span>{browserWords(session)}</span>
        </span>
      </a>
      <DeleteSession session={session} />
    </li>
  );
}

function Empty(): VNode {
  return (
    <Notice icon="film" title="Nothing recorded yet">
      <p>
        When an agent clicks or types through tabshot, each action appears here with a frame before and after. To record
        another agent, start recording its tab from the popup or with <code>tabshot record start</code>.
      </p>
    </Notice>
  );
}

export function SessionList({ place, onMove }: { place: ListPlace; onMove: (place: ListPlace) => void }): VNode {
  const { filter, page } = place;
  const { askToDelete } = useTrailCommands();
  const { value, error } = useAnswer({ filter, offset: page * PAGE_SIZE, limit: PAGE_SIZE }, async (question) => ({
    ...(await trail.trailSessions(question)),
    filtered: isFiltered(question.filter),
  }));
  const { sessions = [], total = 0, sites = [], filtered = false } = value ?? {};
  const pages = Math.max(1, Math.ceil(total / PAGE_SIZE));
  const turnTo = (next: number): void => {
    onMove({ filter, page: next });
    scrollTo(0, 0);
  };
  useEffect(() => {
    if (value && page >= pages) turnTo(pages - 1);
  }, [value]);
  const deleteAll = (): void =>
    askToDelete({ what: { all: true }, title: 'Delete the whole trail?', loss: 'Every session, from every browser,' });
  const hasAny = total > 0 || filtered;

  return (
    <main class="sessions">
      <header>
        <img src="/icon/48.png" alt="" width={36} height={36} />
        <div>
          <h1>Audit trail</h1>
          <p>What agents did in your browser. It never leaves this computer.</p>
        </div>
        {hasAny && (
          <button type="button" onClick={deleteAll}>
            <Icon name="trash" />
            Delete all
          </button>
        )}
      </header>
      {hasAny && (
        <FilterBar
          filter={filter}
          sites={sites}
          placeholder="Search pages, labels, typed text and agents"
          onChange={(next) => onMove({ filter: next, page: 0 })}
        />
      )}
      {error && <Unreadable error={error} />}
      {!error && !value && <Loading />}
      {!error &&
        value?.total === 0 &&
        (filtered ? <NoMatch onClear={() => onMove({ filter: {}, page: 0 })} /> : <Empty />)}
      {[...Map.groupBy(error ? [] : sessions, ({ startedAt }) => dayOf(startedAt))].map(([day, ofDay]) => (
        <section key={day}>
          <h2>{day}</h2>
          <ul>
            {ofDay.map((session) => (
              <Row key={session.id} session={session} />
            ))}
          </ul>
        </section>
      ))}
      {pages > 1 && (
        <nav aria-label="Pages">
          <IconButton icon="back" label="Newer sessions" disabled={page === 0} onClick={() => turnTo(page - 1)} />
          {page * PAGE_SIZE + 1}–{Math.min(total, (page + 1) * PAGE_SIZE)} of {counted(total, 'session')}
          <IconButton
            icon="forward"
            label="Older sessions"
            disabled={page >= pages - 1}
            onClick={() => turnTo(page + 1)}
          />
        </nav>
      )}
    </main>
  );
}
