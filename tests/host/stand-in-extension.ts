// The real host, in this process, with a stand-in at the extension's end of the native port. No browser, no build.
import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import sharp from 'sharp';
import { onTestFinished, vi } from 'vitest';
import { configPath, runDir, tabshotHome } from '../../native-host/home/paths.ts';
import { startHost as startHostHere } from '../../native-host/host/host.ts';
import { dial } from '../../native-host/link/dial.ts';
import { readListings } from '../../native-host/link/listing.ts';
import { nativePeer } from '../../native-host/link/native-port.ts';
import { exportSession } from '../../native-host/trail/export/export.ts';
import { userCalls } from '../../protocol/calls/control.ts';
import { extensionCalls } from '../../protocol/calls/extension.ts';
import { hostCalls } from '../../protocol/calls/host.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/model/identity.ts';
import { caller, routes } from '../../protocol/rpc/contract.ts';
import { failureOf, TabshotError } from '../../protocol/rpc/errors.ts';
import { removeHome } from '../rig/remove-home.ts';

const VIEWPORT = { width: 40, height: 30 };
/** The picture that the stand-in gives for every capture, in base64. */
export const PNG = (
  await sharp({ create: { ...VIEWPORT, channels: 3, background: '#08f' } })
    .png()
    .toBuffer()
).toString('base64');

/** Gives the test a home of its own for the config, the trail and the vault. A second call keeps the first one's. */
export function scratchHome() {
  if (process.env.TABSHOT_HOME?.includes('tabshot-host-')) return tabshotHome();
  const home = mkdtempSync(join(tmpdir(), 'tabshot-host-'));
  vi.stubEnv('TABSHOT_HOME', home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    removeHome(home);
  });
  return home;
}

export function configure(config) {
  writeFileSync(join(scratchHome(), 'config.json'), JSON.stringify(config));
  return configPath();
}

/** A session's records, as `audit export` gives them. */
export async function trailOf(session) {
  let text = '';
  for await (const chunk of await exportSession(session, 'json')) text += chunk;
  return JSON.parse(text);
}

/** What a browser with these tabs would answer. Every page loads at once. */
function usualAnswers(tabs, addTab) {
  const tabOf = (id) => {
    if (!tabs.has(id)) throw new TabshotError('TAB_NOT_FOUND', `Tab ${id} does not exist.`);
    return tabs.get(id);
  };
  const shotOf = (tab) => ({
    image: PNG,
    page: tabOf(tab),
    region: { x: 0, y: 0, ...VIEWPORT },
    dpr: 1,
    via: 'visible',
    warnings: [],
  });
  const looked = (tab, look) => look && { shot: shotOf(tab) };
  const loaded = (tab, look) => ({ ...tabOf(tab), complete: true, look: looked(tab, look) });
  return {
    listTabs: () => [...tabs.values()],
    frontTab: () => [...tabs.values()].find(({ active }) => active)?.tab ?? null,
    getTab: ({ tab }) => tabOf(tab),
    openTab: ({ url, look }) => loaded(addTab(url), look),
    navigate({ tab, to, look }) {
      if ('url' in to) tabOf(tab).url = to.url;
      return loaded(tab, look);
    },
    closeTab: ({ tab }) => void tabs.delete(tabOf(tab).tab),
    snapshot: ({ tab }) => snapshotOf([{ depth: 0, text: 'text "Hello"' }], tabOf(tab)),
    count: ({ tab }) => ({ count: Number(tabOf(tab) !== undefined), warnings: [] }),
    captureViewport: ({ tab }) => shotOf(tab),
    act: ({ tab, look }) => ({ page: tabOf(tab), navigated: false, opened: [], warnings: [], look: looked(tab, look) }),
    scroll: ({ tab, to, look }) => ({ position: to.point ?? { x: 0, y: 0 }, look: looked(tab, look) }),
    observe: () => ({ loading: false, pending: false, requested: false, documents: [] }),
    intentOf: () => 'other',
    askUser: () => new Promise(() => {}),
    viewportOf: () => VIEWPORT,
  };
}

/** A `startHost` for a host in a process of its own, whose connections end with it. */
export const hostProcess =
  (program) =>
  ({ input, output, exit }) => {
    const child = spawn(process.execPath, [program], { stdio: ['pipe', 'pipe', 'ignore'] });
    input.pipe(child.stdin.on('error', () => {}));
    child.stdout.pipe(output);
    child.on('close', exit);
  };

/**
 * Starts a host that lasts until the test ends. Its browser has one tab, 1, in front and on loopback.
 * `answers` are handlers for the calls of protocol/calls/extension.ts, `(params, { signal, note }) => result`. They
 * replace the usual ones, also when they are assigned later. A call with no handler answers with nothing.
 * `startHost` puts a host of another process at the end of the port.
 */
export async function standInExtension({
  isPrivate = false,
  answers: given = {},
  state = {},
  startHost = startHostHere,
} = {}) {
  const home = scratchHome();
  const tabs = new Map();
  let lastTab = 0;
  function addTab(url, title = 'A page') {
    const tab = ++lastTab;
    tabs.set(tab, { tab, url, title, active: tab === 1, discarded: false });
    return tab;
  }
  addTab('http://127.0.0.1/');

  const answers = { ...usualAnswers(tabs, addTab), ...given };
  const received = [];
  /** As in the real question, "always" and "never" are saved through the host, which then withdraws the question. */
  async function askUser(question, serving) {
    const answer = await answers.askUser(question, serving);
    const list = { always: 'allowedHosts', never: 'blockedHosts' }[answer];
    return list ? host.addSite({ list, site: question.host }) : answer;
  }
  const handlers = Object.keys(extensionCalls).map((name) => [
    name,
    (params, serving) => {
      received.push({ name, params });
      return (name === 'askUser' ? askUser : answers[name])?.(params, serving);
    },
  ]);

  const [toHost, fromHost] = [new PassThrough(), new PassThrough()];
  const privateDir = isPrivate ? mkdtempSync(join(home, 'private-')) : undefined;
  const exited = new Promise((exit) => startHost({ input: toHost, output: fromHost, privateDir, exit }));
  const peer = nativePeer(fromHost, toHost, routes(extensionCalls, Object.fromEntries(handlers)));
  /** Breaks the native port, as a browser does that dies. */
  const disconnect = () => {
    peer.close(new TabshotError('NO_BROWSER', 'The stand-in has disconnected.'));
    toHost.end();
    return exited;
  };
  onTestFinished(disconnect);

  const host = caller({ ...hostCalls, ...userCalls }, peer);
  await host.greet({
    extension: { version: VERSION, protocol: PROTOCOL_VERSION },
    browser: { id: 'chromium-abc123', name: 'chromium', version: '150' },
    run: 'run',
    state: { paused: false, allSites: true, focusedAt: 0, ...state },
  });
  const [listing] = await readListings(privateDir ?? runDir());

  return {
    tabs,
    addTab,
    answers,
    disconnect,
    /** The calls that the extension can make of the host, and the peer for those of other contracts. */
    host,
    peer,
    /** The parameters of each call of this name that the extension got. */
    calls: (name) => received.filter((call) => call.name === name).map(({ params }) => params),

    /** A client on the host's socket: `mcp`, `library` or `cli`. A private browser takes only one. */
    async connect({ client = 'mcp', agent = 'test agent' } = {}) {
      const id = randomInt(1e11, 1e12);
      const { calls, close } = await dial(listing, client === 'cli' ? {} : { session: { id, client, agent } });
      onTestFinished(close);
      const call = async (name, input, options) => (await calls.tool({ name, input, image: 'none' }, options)).answer;
      return {
        id,
        call,
        close,
        /** The `{code, message}` of a call that must fail. */
        fails: (name, input, options) =>
          call(name, input, options).then(() => Promise.reject(new Error(`${name} succeeded`)), failureOf),
        trail: () => trailOf(id),
      };
    },
  };
}

export const snapshotOf = (lines, page) => ({ lines, isWhole: true, documentId: 'abcd', announcements: [], page });
