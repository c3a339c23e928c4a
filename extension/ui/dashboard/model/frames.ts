import { useContext, useEffect, useState } from 'preact/hooks';
import { Revision, trail } from './host.ts';

/** Fetches images one at a time, skipping those that nobody waits for any more, and keeps the latest `capacity`. */
function shelf(thumbnail: boolean, capacity: number) {
  const kept = new Map<number, string>();
  let line: Promise<unknown> = Promise.resolve();
  async function fetchNow(id: number): Promise<string> {
    const data = await trail.trailFrame({ id, thumbnail });
    if (!data) throw new Error('The frame is no longer in the trail.');
    const url = `data:image/${thumbnail ? 'jpeg' : 'png'};base64,${data}`;
    kept.set(id, url);
    for (const oldest of [...kept.keys()].slice(0, -capacity)) kept.delete(oldest);
    return url;
  }
  function load(id: number, signal?: AbortSignal): Promise<string> {
    const turn = line.then(() => {
      signal?.throwIfAborted();
      return kept.get(id) ?? fetchNow(id);
    });
    line = turn.catch(() => {});
    return turn;
  }
  return { kept, load };
}

const SHELVES = { thumbnail: shelf(true, 400), full: shelf(false, 12) };

export const loadFrame = (id: number): Promise<string> => SHELVES.full.load(id);

export function forgetFrames(): void {
  for (const { kept } of Object.values(SHELVES)) kept.clear();
}

/** A data URL of the frame, once it has come. One that failed is tried again at the next change. */
export function useFrameUrl(id: number, size: keyof typeof SHELVES): string | undefined {
  const [loaded, setLoaded] = useState<{ id: number; url: string }>();
  const revision = useContext(Revision);
  const { kept, load } = SHELVES[size];
  const url = loaded?.id === id ? loaded.url : kept.get(id);
  useEffect(() => {
    if (url) return;
    const life = new AbortController();
    load(id, life.signal).then(
      (found) => life.signal.aborted || setLoaded({ id, url: found }),
      () => {},
    );
    return () => life.abort();
  }, [id, url, revision]);
  return url;
}
