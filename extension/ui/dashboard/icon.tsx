import type { VNode } from 'preact';
import type { EventType } from '../../../protocol/model/trail.ts';

const POINTER = 'M6 4l13 7-6 2-2 6z';

const EVENT_PATHS: Record<EventType, string> = {
  click: POINTER,
  dblclick: 'M9 8l12 6-5.5 2-2 5.5zM3 3l3 3M9 2v2.5M2 9h2.5',
  rightclick: 'M6 9a6 6 0 0 1 12 0v6a6 6 0 0 1-12 0zM12 3v8h6',
  hover: 'M10 9l11 5.5-5 1.5-1.5 5zM4 13a7 7 0 0 1 10-9',
  drag: 'M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5',
  input: 'M5 7V5h14v2M12 5v14M9 19h6',
  key: 'M19 6v6a3 3 0 0 1-3 3H5M9 11l-4 4 4 4',
  upload: 'M12 16V5M7.5 9L12 4.5 16.5 9M5 20h14',
  script: 'M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14',
  dialog: 'M4 5h16v11h-9l-4 4v-4H4zM9 10.5l2 2 4-4',
  page_read: 'M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18',
  token_fill: 'M4 16a4 4 0 1 0 8 0 4 4 0 1 0-8 0M11 13l9-9M16 8l3 3',
  spend: 'M3 6h18v13H3zM3 10.5h18M7 15h3',
  handoff: 'M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M5 21c0-8 14-8 14 0',
  outcome: 'M6 21V4h13l-3 4.5 3 4.5H6',
};

const PATHS = {
  ...EVENT_PATHS,
  back: 'M14.5 5l-7 7 7 7',
  forward: 'M9.5 5l7 7-7 7',
  close: 'M6 6l12 12M18 6L6 18',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14',
  film: 'M3 5h18v14H3zM7.5 5v14M16.5 5v14M3 12h4.5M16.5 12H21',
  lock: 'M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4',
  missing: 'M4 5h16v14H4zM3 21L21 3',
  plug: 'M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4',
  search: 'M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l4.5 4.5',
  trash: 'M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13',
  warning: 'M12 4l10 16H2zM12 10v4M12 17v.1',
};
export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** A button that shows only an icon. */
export function IconButton(props: {
  icon: IconName;
  label: string;
  disabled?: boolean;
  'aria-description'?: string;
  onClick: () => void;
}): VNode {
  const { icon, label, ...button } = props;
  return (
    <button type="button" class="quiet" title={label} aria-label={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}
