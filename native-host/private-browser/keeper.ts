// Runs one private browser, and outlives its owner just long enough to end the browser and erase its folder.
import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { routes } from '../../protocol/rpc/contract.ts';
import { messageOf, TabshotError } from '../../protocol/rpc/errors.ts';
import type { Routes } from '../../protocol/rpc/peer.ts';
import { sleep, unlessAborted, within } from '../../protocol/rpc/waiting.ts';
import { keeperCalls, SEAL_MS } from '../link/client-calls.ts';
import { isCookieOf } from '../link/cookies.ts';
import { dial } from '../link/dial.ts';
import { isRunning, readListings } from '../link/listing.ts';
import { familyOf } from '../setup/catalog.ts';
import { packagedExtension } from '../setup/extension-copy.ts';
import { thisMachine } from '../setup/machine.ts';
import { chrome } from './chrome.ts';
import { listingDir, prepareSurroundings } from './environment.ts';
import { firefox } from './firefox.ts';
import { erase, keepFolder } from './folder.ts';
import type { Plan, Report, RunningBrowser } from './plan.ts';
import { killTree, startTree } from './process-tree.ts';

const HOST_EXIT_MS = 1500;
const BROWSER_EXIT_MS = 2000;
const LAST_WORDS_CHARS = 400;

const plan: Plan = JSON.parse(process.argv[2] ?? '');
const over = new AbortController();
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.on(event, () => over.abort());
if (!process.connected) over.abort();

let browser: { child: ChildProcess; closed: Promise<unknown> } | undefined;
let hostPid: number | undefined;
let mustSeal = false;

function report(message: Report): Promise<unknown> {
  return new Promise((sent) => process.send?.(message, undefined, undefined, sent));
}

function watch(child: ChildProcess): void {
  let said = '';
  child.stderr?.on('data', (chunk) => {
    // Once a client can open pages, the browser's output may quote them.
    if (!hostPid) said = `${said}${chunk}`.slice(-LAST_WORDS_CHARS);
  });
  child.on('error', (error) => over.abort(error));
  child.on('exit', (code, signal) => over.abort(new Error(`it exited with ${code ?? signal}. ${said.trim()}`)));
  // Every process of the browser holds its stderr, so this comes when the last is gone.
  browser = { child, closed: new Promise((closed) => child.on('close', closed)) };
}

function routesFor(running: RunningBrowser, child: ChildProcess): Routes {
  const exited = new AbortController();
  child.on('exit', () => exited.abort(new TabshotError('NO_BROWSER', 'The private browser has ended.')));
  return routes(keeperCalls, {
    emulateInFirefox: async ({ tab, settings }) => void (await running.emulate?.(tab, settings)),
    expectSealing() {
      mustSeal = true;
    },
    async readCookies({ origins }) {
      const cookies = await unlessAborted(running.readCookies(), exited.signal);
      return cookies.filter((cookie) => isCookieOf(cookie, origins));
    },
    setCookies: ({ cookies }) => running.setCookies(cookies),
  });
}

async function start(): Promise<void> {
  const machine = thisMachine();
  const family = familyOf(plan.browser);
  const driver = { chrome, firefox }[family];
  const extension = packagedExtension(machine, family);
  const profile = join(plan.dir, 'profile');
  await keepFolder(plan.dir, () => mustSeal && over.signal.aborted);
  const env = await prepareSurroundings(machine, plan, profile);
  const child = startTree(plan.program, await driver.prepare(plan, profile), plan.dir, { ...env, ...driver.env });
  watch(child);
  if (child.pid) await report({ pid: child.pid });
  const running = await unlessAborted(driver.equip(plan, { child, profile, extension }), over.signal);
  for (;;) {
    const [listing] = await readListings(listingDir(plan));
    hostPid = listing?.pid;
    if (listing) {
      // The host needs a line of its own to the keeper, as it seals a sign-in also when the owner was killed.
      await dial(listing, { isKeeper: true }, routesFor(running, child));
      return void (await report({ listing }));
    }
    await sleep(20, over.signal);
  }
}

const hostRuns = (): boolean => hostPid !== undefined && isRunning(hostPid);

try {
  await start();
  while (hostRuns() && !over.signal.aborted) await sleep(100);
} catch (error) {
  await report({ fault: messageOf(error) });
}

// A host that has lost its client finishes the trail and exits by itself.
const hostExitMs = mustSeal ? SEAL_MS : HOST_EXIT_MS;
for (const began = Date.now(); hostRuns() && Date.now() - began < hostExitMs; ) await sleep(10);
if (browser?.child.pid) {
  killTree(browser.child.pid);
  await within(BROWSER_EXIT_MS, browser.closed);
}
await erase(plan.dir);
process.exit(0);
