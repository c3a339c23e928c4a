import { counted } from '../../../protocol/words/amounts.ts';
import type { Status } from '../../messages/ui-calls.ts';

export interface Badge {
  text: string;
  color: string;
  title: string;
}

const [RED, AMBER, GREY, BLUE, GREEN] = ['#c02a2a', '#f2b84b', '#5d6372', '#3b52e0', '#14793f'];

/** All that holds, the most pressing first. The badge shows the first, and its tooltip names them all. */
export function badgeFor({ link, allSites, paused, watched, sessions, capture, questions, picks }: Status): Badge {
  const agents = [...new Set(sessions.map(({ agent }) => agent))];
  const [question] = questions;
  const isRecording = watched.length > 0;
  const signs: (Badge | false)[] = [
    question !== undefined && {
      text: isRecording ? 'REC?' : '?',
      color: isRecording ? RED : AMBER,
      title: `${question.agent} waits for your answer about ${question.scripts ? 'scripts on ' : ''}${question.host}`,
    },
    // Nothing hides that a tab is being recorded.
    isRecording && {
      text: 'REC',
      color: RED,
      title: `recording ${watched.length === 1 ? '1 tab' : `${watched.length} tabs`}`,
    },
    link.state === 'lost' && { text: '!', color: RED, title: 'the host is not connected' },
    !allSites && { text: '!', color: RED, title: 'access to sites is off' },
    paused && { text: 'off', color: GREY, title: 'agent access is paused' },
    // It lasts only seconds, and after a shortcut it is the only answer that the person gets.
    capture?.state === 'running' && { text: '…', color: GREY, title: 'taking a picture' },
    capture?.state === 'saved' && { text: '✓', color: GREEN, title: 'the picture is saved' },
    capture?.state === 'failed' && { text: '!', color: RED, title: 'the picture failed' },
    picks.length > 0 && {
      text: `${picks.length}`,
      color: BLUE,
      title: `${counted(picks.length, 'element')} waiting for an agent`,
    },
    !paused &&
      agents.length > 0 && {
        text: 'AI',
        color: BLUE,
        title: `${agents.join(', ')} ${agents.length === 1 ? 'is' : 'are'} working in this browser`,
      },
  ];
  const shown = signs.filter((sign) => sign !== false);
  const [first] = shown;
  if (!first) return { text: '', color: GREY, title: 'tabshot' };
  return { ...first, title: `tabshot: ${shown.map(({ title }) => title).join('; ')}` };
}
