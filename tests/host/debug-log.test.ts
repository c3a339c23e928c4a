import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { DebugLog } from '../../native-host/host/debug-log.ts';
import { debug, logTo, timed } from '../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { freshHome } from '../unit/audit-fixtures.ts';

const LOOK = { name: 'page_screenshot' };
const FILL = { name: 'vault_fill', startsBlackout: true };

afterEach(() => logTo(undefined));

/** A debug log over an extension whose `say` goes on after it was told to stop, as lines under way do. */
function setUp() {
  const path = join(freshHome(), 'host.log');
  const world = { blackout: false, asked: [], say: (line) => world.asked.at(-1)?.onNote(line) };
  const followDebugLog = (_nothing, options) => new Promise(() => world.asked.push(options));
  world.log = new DebugLog({ followDebugLog }, () => world.blackout);
  world.lines = () => (existsSync(path) ? readFileSync(path, 'utf8').match(/(?<=\] ).*/g) : []);
  return world;
}

test('while it is off, the extension is not asked and nothing is written', async () => {
  const { log, asked, lines } = setUp();
  const work = Promise.resolve();
  await log.around(LOOK, false, async () => debug('a step'));
  expect([asked, lines()]).toEqual([[], []]);
  expect(timed('a step', work)).toBe(work);
});

test('the config turns it on and off from one call to the next, and a failure is logged by its code alone', async () => {
  const { log, asked, lines, say } = setUp();
  const failing = log.around(LOOK, true, async () => {
    say('settled: 5 ms');
    throw new TabshotError('TARGET_NOT_FOUND', 'Words of the page');
  });
  await expect(failing).rejects.toThrow('Words of the page');
  await log.around(LOOK, false, async () => say('late'));
  expect(lines()).toEqual([
    'call 1 page_screenshot began',
    'extension: settled: 5 ms',
    expect.stringMatching(/^call 1 page_screenshot: TARGET_NOT_FOUND after \d+ ms$/),
  ]);
  expect(asked.map(({ signal }) => signal.aborted)).toEqual([true]);
});

test('a client gets the lines for as long as it follows them', async () => {
  const { log, asked } = setUp();
  const [heard, client] = [[], new AbortController()];
  const following = log.follow({}, { note: (line) => heard.push(line), signal: client.signal });
  await log.around(LOOK, false, async () => {});
  client.abort();
  await following;
  expect([heard.length, asked[0].signal.aborted]).toEqual([2, true]);
});

test('nothing is logged from the start of a fill, unless it failed before the blackout', async () => {
  const world = setUp();
  const { log, say, lines } = world;
  await log.around(FILL, true, async () => say('refused'));
  await log.around(LOOK, true, async () => {});
  expect(lines()).toHaveLength(3);
  await log.around(FILL, true, async () => {
    await log.around(LOOK, true, async () => say('typed 12 keys'));
    world.blackout = true;
  });
  say('the page changed');
  await log.around(LOOK, true, async () => debug('a step'));
  expect(lines().slice(3)).toEqual([expect.stringMatching(/^call 3 vault_fill began, and nothing is logged/)]);
});
