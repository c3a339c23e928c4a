import type { VNode } from 'preact';
import { MAX_SEARCH_CHARS, type TrailFilter } from '../../../protocol/calls/trail.ts';
import { EVENT_NOUNS } from '../../../protocol/calls/trail-words.ts';
import { EVENT_TYPES, eventTypeSchema } from '../../../protocol/model/trail.ts';
import { Icon } from './icon.tsx';
import { Notice } from './notice.tsx';

interface Props {
  filter: TrailFilter;
  sites: string[];
  placeholder: string;
  onChange: (filter: TrailFilter) => void;
}

export const isFiltered = ({ text, site, type }: TrailFilter): boolean => Boolean(text?.trim() || site || type);

export function FilterBar({ filter, sites, placeholder, onChange }: Props): VNode {
  const { text = '', site = '', type = '' } = filter;
  return (
    <search class="filters">
      <label class="search">
        <Icon name="search" />
        <input
          type="search"
          aria-label="Search"
          placeholder={placeholder}
          maxLength={MAX_SEARCH_CHARS}
          value={text}
          onInput={({ currentTarget }) => onChange({ ...filter, text: currentTarget.value })}
        />
      </label>
      <select
        aria-label="Site"
        value={site}
        onChange={({ currentTarget }) => onChange({ ...filter, site: currentTarget.value })}
      >
        <option value="">All sites</option>
        {[...new Set([...sites, site])].filter(Boolean).map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <select
        aria-label="Event type"
        value={type}
        onChange={({ currentTarget }) =>
          onChange({ ...filter, type: eventTypeSchema.safeParse(currentTarget.value).data })
        }
      >
        <option value="">All events</option>
        {EVENT_TYPES.map((name) => (
          <option key={name} value={name}>
            {EVENT_NOUNS[name][1].replace(/^./, (first) => first.toUpperCase())}
          </option>
        ))}
      </select>
    </search>
  );
}

export function NoMatch({ onClear }: { onClear: () => void }): VNode {
  return (
    <Notice icon="search" title="Nothing matches">
      <p>The search looks through titles, addresses, labels and typed text.</p>
      <button type="button" onClick={onClear}>
        Clear the filters
      </button>
    </Notice>
  );
}
