// Runs one private browser, and outlives its owner just long enough to end the browser and erase its folder.
import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { messageOf } from '../../protocol/rpc/errors.ts';
import { type Envelope, Peer } from '../../protocol/rpc/peer.ts';
import { sleep, unlessAborted, within } from '../../protocol/rpc/waiting.ts';
import { isRunning, readListings } from '../link/listing.ts';
import { familyOf } from '../setup/catalog.ts';
import { packagedExtension } from '../setup/extension-copy.ts';
import { thisMachine } from '../setup/machine.ts';
import { chrome } from './chrome.ts';
import { listingDir, prepareSurroundings } from './environment.ts';
import { firefox } from './firefox.ts';
import { erase } from './folder.ts';
import type { Plan, Report } from './plan.ts';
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

async function start(): Promise<void> {
  const machine = thisMachine();
  const family = familyOf(plan.browser);
  const driver = { chrome, firefox }[family];
  const extension = packagedExtension(machine, family);
  const profile = join(plan.dir, 'profile');
  const env = await prepareSurroundings(machine, plan, profile);
  const child = startTree(plan.program, await driver.prepare(plan, profile), plan.dir, { ...env, ...driver.env });
  watch(child);
  if (child.pid) await report({ pid: child.pid });
  const peer = new Peer(report, await unlessAborted(driver.equip(plan, { child, profile, extension }), over.signal));
  process.on('message', (envelope: Envelope) => peer.receive(envelope));
  for (;;) {
    const [listing] = await readListings(listingDir(plan));
    hostPid = listing?.pid;
    if (listing) return void (await report({ listing }));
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
for (const began = Date.now(); hostRuns() && Date.now() - began < HOST_EXIT_MS; ) await sleep(10);
if (browser?.child.pid) {
  killTree(browser.child.pid);
  await within(BROWSER_EXIT_MS, browser.closed);
}
await erase(plan.dir);
process.exit(0);
