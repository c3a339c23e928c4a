import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import { keepAsNewest } from '../../../../protocol/model/newest.ts';
import { Revision, trail } from './host.ts';

type FrameSize = 'thumbnail' | 'full';

/** The latest images of each size, as data URLs. */
const KEPT = { thumbnail: new Map<number, string>(), full: new Map<number, string>() };
const CAPACITY = { thumbnail: 400, full: 12 };
/** A pair travels together. */
const AT_ONCE = 2;

export async function loadFrame(id: number, size: FrameSize): Promise<string> {
  const kept = KEPT[size];
  const known = kept.get(id);
  if (known) return known;
  const data = await trail.trailFrame({ id, thumbnail: size === 'thumbnail' });
  if (!data) throw new Error('The frame is no longer in the trail.');
  const url = `data:image/${size === 'thumbnail' ? 'jpeg' : 'png'};base64,${data}`;
  return keepAsNewest(kept, id, url, CAPACITY[size]);
}

export const knownThumbnail = (id: number): string | undefined => KEPT.thumbnail.get(id);

export function forgetFrames(): void {
  for (const kept of Object.values(KEPT)) kept.clear();
}

interface Wish {
  id: number;
  size: FrameSize;
  grant: (url: string) => void;
}

const wishes = new Set<Wish>();
const underWay = new Set<Wish>();

/** Starts what is wanted most. Thumbnails wait for the frames in the step view, which the reader is looking at. */
function serveWishes(): void {
  const size = [...wishes, ...underWay].some((wish) => wish.size === 'full') ? 'full' : 'thumbnail';
  for (const wish of wishes) {
    if (wish.size !== size || underWay.size >= AT_ONCE) continue;
    wishes.delete(wish);
    underWay.add(wish);
    void loadFrame(wish.id, size)
      .then(
        (url) => wish.grant(url),
        () => {},
      )
      .then(() => underWay.delete(wish))
      .then(serveWishes);
  }
}

/** A data URL of the frame, once it has come. One that failed is tried again at the next change. */
export function useFrameUrl(id: number, size: FrameSize): string | undefined {
  const [loaded, setLoaded] = useState<{ id: number; url: string }>();
  const url = loaded?.id === id ? loaded.url : KEPT[size].get(id);
  useLayoutEffect(() => {
    if (url) return;
    const wish: Wish = { id, size, grant: (found) => setLoaded({ id, url: found }) };
    wishes.add(wish);
    queueMicrotask(serveWishes);
    return () => {
      wishes.delete(wish);
      wish.grant = () => {};
    };
  }, [id, url, useContext(Revision)]);
  return url;
}
