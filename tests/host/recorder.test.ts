// Both halves of the recorder with no browser: the extension's TabRecorder writes to the real host and store.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Recording } from '../../extension/background/trail/recording.ts';
import { TabRecorder } from '../../extension/background/trail/tab-recorder.ts';
import { Recorder } from '../../native-host/host/recorder/recorder.ts';
import { recordingRoutes } from '../../native-host/host/recorder/recording-routes.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { describe } from '../../protocol/words/steps.ts';
import { PNG, scratchHome, trailOf } from './stand-in-extension.ts';

const CARD = '4000056655665556';
const SESSION = { id: 1, agent: 'test', source: 'agent' };
const FRAME = { png: PNG, checked: [] };
const page = { url: 'https://shop.example/private-path', title: 'Private title' };
const controlOf = (ref, text = 'Private label') => ({
  ref,
  element: { tag: 'input', id: ref, className: null, text, type: 'text', name: null },
  sensitive: false,
  takesText: true,
});
const eventOf = (eventType, ref = 'a1', rest = {}) => ({
  at: Date.now(),
  page,
  eventType,
  control: controlOf(ref),
  ...rest,
});

function setUp() {
  const home = scratchHome();
  const state = { blackout: false, paused: false, away: false, blockedHosts: [] };
  const browser = {
    isPaused: () => state.paused,
    isBlackedOut: () => state.blackout,
    listedOrigin: (url) => new URL(url).origin,
  };
  const routes = recordingRoutes({
    recorderOf: (session) => new Recorder({ ...session, browser: 'chromium', private: false }, browser),
    rules: async () => ({ enabled: true, policy: state }),
  });
  const host = {
    async call(name, params) {
      if (state.away) throw new TabshotError('NO_BROWSER', 'The host is away.');
      return routes[name](params, {});
    },
  };
  const recording = new Recording(SESSION, host);
  const takeFrame = async () => FRAME;
  const recorderOf = (tab) => new TabRecorder(tab, recording, takeFrame);
  const recorder = recorderOf(7);
  return {
    ...{ home, state, recording, recorder, recorderOf },
    async type(text, { byKey = true, ref = 'a1', into = recorder, checked } = {}) {
      const event = eventOf('input', ref, { checked });
      into.endTyping(takeFrame, event);
      into.type(event);
      into.typed(text === undefined ? undefined : { text, byKey });
      await recording.stored();
    },
    click(ref = 'b1') {
      const event = eventOf('click', ref);
      recorder.endTyping(takeFrame, event);
      return recorder.click(event, takeFrame());
    },
    finish: (record, frame = FRAME) =>
      record.finish(Promise.resolve({ at: Date.now(), frame: Promise.resolve(frame) })),
    async trail() {
      recorder.endTyping(takeFrame);
      await recording.stored();
      return trailOf(SESSION.id);
    },
  };
}

const typed = (events) => events.map(({ eventDetails }) => eventDetails.inputValue);
const startsOf = (text) => [...text].map((_, end) => text.slice(0, end + 1));
const databaseBytes = (home) =>
  Buffer.concat(
    readdirSync(home).flatMap((name) => (name.startsWith('audit.db') ? [readFileSync(join(home, name))] : [])),
  );

test('a click is a pair whose first record is stored before the second is known, and names what was hit', async () => {
  const { click, finish, trail } = setUp();
  const record = click();
  await record.id;
  expect((await trailOf(SESSION.id)).map(({ eventType }) => eventType)).toEqual(['click']);
  record.amend({ control: controlOf('b2', 'Row 2'), coordinates: { x: 3, y: 4 } });
  finish(record, { missing: 'CANCELLED' });
  const [before, after] = await trail();
  const hit = { element: { text: 'Row 2' }, coordinates: { x: 3, y: 4 } };
  expect(before).toMatchObject({ dataUrl: expect.stringMatching(/^data:/), eventDetails: hit });
  expect(after).toMatchObject({ frameMissing: 'CANCELLED', eventDetails: { ...hit, actionId: before.id } });
});

test('an action that was refused leaves no record', async () => {
  const { click, finish, trail } = setUp();
  click('refused').withdraw();
  finish(click('sent'));
  expect((await trail()).map(({ eventDetails }) => eventDetails.element.id)).toEqual(['sent', 'sent']);
});

test('records wait for a host that has died, and keep their order', async () => {
  const { state, click, finish, trail } = setUp();
  state.away = true;
  finish(click('one'));
  finish(click('two'));
  setTimeout(() => Object.assign(state, { away: false }), 20);
  expect((await trail()).map(({ eventDetails }) => eventDetails.element.id)).toEqual(['one', 'one', 'two', 'two']);
});

test.each([
  ['quickly', startsOf(CARD), false],
  ['with a pause after each key', startsOf(CARD), true],
  ['in groups, after a word', startsOf('visa 4000 0566 5566 5556'), false],
  ['with a slip', [...startsOf('400005661'), ...startsOf(CARD).slice(7)], true],
  ['a second time', [...startsOf('40000566'), '', ...startsOf(CARD)], false],
  ['and then shortened', [...startsOf(CARD), ...startsOf(CARD).slice(7, -1).reverse()], false],
])('no part of a card that is typed %s is ever written', async (_how, values, pauses) => {
  const { home, recorder, type, trail } = setUp();
  for (const value of values) {
    await type(value);
    if (pauses) await recorder.typing.endRun(async () => FRAME);
    // Every value that was ever written is JSON text somewhere in these bytes.
    expect(databaseBytes(home).toString('latin1')).not.toMatch(/"inputValue":"[^"]*\d|4000 ?05/);
  }
  const events = await trail();
  expect(events.flatMap(({ eventDetails }) => eventDetails.inputValues).join()).not.toMatch(/\d/);
  expect(databaseBytes(home).toString('latin1')).not.toMatch(/"inputValue":"[^"]*\d|4000 ?05/);
  expect(events.every(({ dataUrl }) => dataUrl)).toBe(true);
});

const KEYS = {
  'an API key': ['use sk_live_quokka9f8e7d6c5b4a now', 'use … now'],
  'a key without a mark': ['QuokKa3p9QvXr2LmT8sWb4Yc', '…'],
  'a private key': ['-----BEGIN PRIVATE KEY-----\nquokka\nMIIE\n-----END PRIVATE KEY-----', '…'],
  "an address's password": ['postgres://ada:quokka@db.internal/shop', 'postgres://…@db.internal/shop'],
};

test.each(Object.keys(KEYS).flatMap((what) => [true, false].map((byKey) => [what, byKey])))(
  '%s is never written (key by key: %s)',
  async (what, byKey) => {
    const { home, type, trail } = setUp();
    const [text, stored] = KEYS[what];
    for (const value of byKey ? startsOf(text) : [text]) await type(value, { byKey });
    expect(typed(await trail())).toEqual([stored]);
    expect(databaseBytes(home).toString('latin1')).not.toMatch(/quokk/i);
  },
);

test("a key in an element's text or row is never written", async () => {
  const { home, recorder, finish, trail } = setUp();
  const control = { ...controlOf('b1', 'Copy ghp_quokka9f8e7d6c5b4a'), row: 'redis://:quokka@cache' };
  finish(recorder.click(eventOf('click', 'b1', { control }), Promise.resolve(FRAME)));
  expect((await trail())[0].eventDetails).toMatchObject({ element: { text: 'Copy …' }, row: 'redis://…@cache' });
  expect(databaseBytes(home).toString('latin1')).not.toContain('quokka');
});

test('the first digits stay unwritten in a field that turns out to hold a security code', async () => {
  const { type, trail } = setUp();
  for (const value of ['7', '73', undefined]) await type(value);
  expect((await trail())[0].eventDetails.inputValues).toEqual(['…', '…']);
});

test('a short number is written once its field is left, and at once if it came in one piece', async () => {
  const { home, type, trail } = setUp();
  await type('60614', { byKey: false, ref: 'zip' });
  expect(databaseBytes(home).toString('latin1')).toMatch(/"inputValue":"[^"]*\d/);
  for (const value of startsOf('42')) await type(value);
  const [, quantity] = await trail();
  expect(quantity.eventDetails).toMatchObject({ inputValue: '42', inputValues: ['4', '42'] });
});

test.each([true, false])('of several numbers only the long one is hidden (key by key: %s)', async (byKey) => {
  const { type, trail } = setUp();
  const text = '0 pets, 2 rooms on 14 May, call 0049 30 1234 5678 after 9';
  for (const value of byKey ? startsOf(text) : [text]) await type(value, { byKey });
  const [{ eventDetails }] = await trail();
  expect(eventDetails.inputValue).toBe('0 pets, 2 rooms on 14 May, call … after 9');
  expect(eventDetails.inputValues.join()).not.toMatch(/call \d/);
});

test('typing in two tabs at once gets a frame in each, after a pause', async () => {
  const { recording, recorderOf, type } = setUp();
  const tabs = [recorderOf(1), recorderOf(2)];
  await Promise.all(tabs.map((into) => type(`tab ${into.tab}`, { into, byKey: false })));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  for (const { typing } of tabs) typing.waitForQuiet();
  vi.advanceTimersByTime(1500);
  vi.useRealTimers();
  await recording.stored();
  const events = await trailOf(SESSION.id);
  expect(typed(events)).toEqual(['tab 1', 'tab 2']);
  expect(events.every(({ dataUrl }) => dataUrl)).toBe(true);
});

test('each fill of a switch is a record that says how it ended', async () => {
  const { type, trail } = setUp();
  await type('true', { checked: true });
  await type('false', { checked: false });
  await type('false', { checked: true });
  expect((await trail()).map((event) => describe(event).verb)).toEqual([
    'Switched on',
    'Switched off',
    'Tried to switch on',
  ]);
});

test('a blackout drops the frame that was due, and later records keep no frame and no text', async () => {
  const { state, type, click, finish, trail } = setUp();
  await type('before');
  state.blackout = true;
  await type('Private text', { ref: 'a2' });
  finish(click());
  const events = await trail();
  expect(events.map(({ dataUrl, frameMissing }) => [dataUrl, frameMissing])).toEqual(Array(4).fill([null, 'blackout']));
  expect(JSON.stringify(events.slice(1))).not.toMatch(/private/i);
  expect(events[2].eventDetails).toMatchObject({ origin: 'https://shop.example' });
});

test.each([{ paused: true }, { blockedHosts: ['bank.example'] }])(
  'a frame that comes after %j is not kept',
  async (change) => {
    const { state, type, trail } = setUp();
    await type('words');
    Object.assign(state, change);
    expect(await trail()).toMatchObject([{ dataUrl: null, frameMissing: 'BLOCKED_BY_USER' }]);
  },
);

test('a damaged store fails nothing, and each action learns of it', async () => {
  const { home, recording, type } = setUp();
  writeFileSync(join(home, 'audit.db'), 'not a database'.repeat(100));
  await type('one');
  await type('two');
  expect(recording).toMatchObject({ leftOut: 2, fault: expect.stringContaining('audit.db') });
});
