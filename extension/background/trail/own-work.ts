// What tabshot's own sessions do in a tab. They record that themselves.
import { actCalls } from '../../../protocol/calls/act.ts';
import { tabCalls } from '../../../protocol/calls/tabs.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import type { ObservedEvent } from '../../messages/watcher-messages.ts';

/** Browsers round the time that a page's scripts get. */
const SLACK_MS = 20;
const REMEMBERED_MS = 5000;

interface Work {
  tab: number;
  /** It can edit a field, and the browser marks the events of an edit as trusted. */
  edits: boolean;
  /** When it touched the page. Infinity if it never did. */
  began: Promise<number>;
  ended: number;
}

const works = new Set<Work>();

async function during(work: Omit<Work, 'ended'>, run: () => unknown): Promise<unknown> {
  const noted = { ...work, ended: Infinity };
  works.add(noted);
  try {
    return await run();
  } finally {
    noted.ended = Date.now();
    setTimeout(() => works.delete(noted), REMEMBERED_MS);
  }
}

/** The same routes, with a note taken of each action and navigation. */
export function notingOwnWork(routes: Routes): Routes {
  return {
    ...routes,
    act(params, { signal, note }) {
      const { tab, action } = actCalls.act.params.parse(params);
      const { promise: began, resolve } = Promise.withResolvers<number>();
      const passOn = (value: unknown): void => {
        const told = actCalls.act.note.parse(value);
        if (told.kind === 'sent') resolve(told.at);
        note(value);
      };
      const run = (): unknown => routes.act?.(params, { signal, note: passOn });
      return during({ tab, edits: action.kind !== 'click', began }, run).finally(() => resolve(Infinity));
    },
    navigate(params, serving) {
      const { tab } = tabCalls.navigate.params.parse(params);
      return during({ tab, edits: false, began: Promise.resolve(Date.now()) }, () =>
        routes.navigate?.(params, serving),
      );
    },
  };
}

/** Whether a observed, or without one a navigation, comes of a session's own call. */
export async function isOwnWork(tab: number, at: number, observed?: ObservedEvent): Promise<boolean> {
  for (const work of works) {
    const possible = !observed || observed.scripted || (work.edits && observed.kind === 'input');
    if (work.tab === tab && possible && at <= work.ended && at >= (await work.began) - SLACK_MS) return true;
  }
  return false;
}
