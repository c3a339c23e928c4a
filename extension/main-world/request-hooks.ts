/** The ways in which a page asks a server or a worker for something. */
const ERRANDS: [holder: object, method: string][] = [
  [globalThis, 'fetch'],
  [XMLHttpRequest.prototype, 'send'],
  [WebSocket.prototype, 'send'],
  [Worker.prototype, 'postMessage'],
];

/** Calls `notice` whenever the page sends for something, until the signal aborts. It looks at no argument. */
export function installRequestHooks(notice: () => void, until: AbortSignal): void {
  for (const [holder, method] of ERRANDS) {
    const original = Reflect.get(holder, method);
    if (typeof original !== 'function') continue;
    const watched = new Proxy(original, {
      apply(target, self, args) {
        notice();
        return Reflect.apply(target, self, args);
      },
    });
    Reflect.set(holder, method, watched);
    until.addEventListener('abort', () => {
      if (Reflect.get(holder, method) === watched) Reflect.set(holder, method, original);
    });
  }
}
