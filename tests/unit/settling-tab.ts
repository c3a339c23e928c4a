import { expect, vi } from 'vitest';
import { PICTURE } from '../../extension/background/settle/limits.ts';
import { Settler } from '../../extension/background/settle/settle.ts';
import { RequestLog } from '../../extension/background/tab/requests.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';

export const FRAME_MS = 16;

/** A page whose `busy` maps each kind of activity to the time at which it ends. Like a real one, it drops what is given up. */
export function tab(busy = {}, { limits = PICTURE, renders = true, hidden = false } = {}) {
  const start = Date.now();
  const log = new RequestLog();
  const givenUp = new Set();
  const warnings = new Set();
  const cancel = new AbortController();
  const page = {
    async report({ afterFrame }) {
      if (afterFrame) await (renders ? sleep(FRAME_MS, cancel.signal) : new Promise(() => {}));
      const active = Object.keys(busy).filter((kind) => Date.now() - start < busy[kind]);
      const unfinished = active.filter((kind) => givenUp.has(kind) && kind === 'spinner');
      return { changedInView: false, pending: active.filter((kind) => !givenUp.has(kind)), unfinished, hidden };
    },
    giveUp: async (kinds) => void kinds.map((kind) => givenUp.add(kind)),
    nudge: vi.fn(async () => {}),
  };
  const sources = { page, requests: log.during(limits), render: vi.fn(async () => {}), hidden, warnings };
  const settler = new Settler({ ...sources, signal: cancel.signal }, limits);
  let ids = 0;
  return {
    ...sources,
    settler,
    givenUp,
    cancel,
    log,
    /** Makes a request that is answered after `ms`, and resolves then. */
    async request(path, ms, method = 'GET') {
      const id = String(++ids);
      log.began(id, method, `https://app.test${path}`);
      await sleep(ms);
      log.ended(id);
    },
    /** How long one wait takes. */
    async wait() {
      const began = Date.now();
      let ms;
      void settler.settle().then(() => (ms = Date.now() - began));
      while (ms === undefined) await vi.advanceTimersByTimeAsync(10);
      return ms;
    },
  };
}

export const about = (ms) => expect.toSatisfy((took) => took >= ms && took < ms + 150, `about ${ms} ms`);
