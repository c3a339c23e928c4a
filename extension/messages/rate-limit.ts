export interface Limit {
  atOnce: number;
  perSecond: number;
  inAll?: number;
}

/** Gives a function that tells whether one more is within the limit, and if so counts it. */
export function allowance({ atOnce, perSecond, inAll = Infinity }: Limit): () => boolean {
  let room = atOnce;
  let taken = 0;
  let askedAt = performance.now();
  return () => {
    const now = performance.now();
    room = Math.min(atOnce, room + ((now - askedAt) / 1000) * perSecond);
    askedAt = now;
    if (room < 1 || taken >= inAll) return false;
    room--;
    taken++;
    return true;
  };
}
