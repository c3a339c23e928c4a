import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listedTools } from '../../native-host/clients/mcp/listing.ts';
import { Recorder } from '../../native-host/host/recorder/recorder.ts';
import { parseKeystroke } from '../../protocol/model/keys.ts';
import { bytesOnDisk, eventsOf, freshHome } from './audit-fixtures.ts';
import { button, noise, session } from './audit-records.ts';

const page = { url: 'https://shop.example/private-path', title: 'Private title' };
const control = { ref: 'a1', element: button('Private label'), sensitive: false, takesText: true };
const CLICK = { kind: 'click', at: { target: { ref: 'a1' } }, button: 'left', count: 1 };

/** A recorder on the real store. The extension's side is played here, and gives frames whether asked or not. */
async function recording() {
  const shot = { png: (await noise()).toString('base64') };
  const asked = [];
  const pages = {
    async act({ action, frames }, { onNote }) {
      asked.push(frames);
      onNote({ kind: 'sent', at: Date.now(), page, control, typing: action.kind === 'fill', before: shot });
      if (action.fault) throw action.fault;
      return { value: action.text, after: shot, page, navigated: false, opened: [], warnings: [] };
    },
    takeFrame: async () => shot,
  };
  const call = {
    extension: pages,
    scope: { tab: 7, policy: { blockedHosts: [] } },
    signal: new AbortController().signal,
  };
  let blackedOut = false;
  const recorder = new Recorder(session(1), { isBlackedOut: () => blackedOut, reach: async () => call });
  const act = (action) => recorder.act(action, call);
  const blackOut = () => {
    blackedOut = true;
    return recorder.flush();
  };
  return { blackOut, recorder, asked, act, type: (text) => act({ kind: 'fill', target: { ref: 'a1' }, text }) };
}

test('a blackout drops the frame that was due, and later records keep no frame and no text', async () => {
  freshHome();
  const { blackOut, asked, act, type } = await recording();
  await type('before');
  await blackOut();
  await type('Private text');
  await act(CLICK);
  const events = await eventsOf(1);
  expect(events.map(({ frame, frameMissing }) => [frame, frameMissing])).toEqual(Array(4).fill([null, 'blackout']));
  expect(asked.slice(1)).toEqual([false, false]);
  expect(JSON.stringify(events.slice(1))).not.toMatch(/private/i);
  expect(events[2].eventDetails).toMatchObject({ tool: 'page_click', origin: 'https://shop.example' });
});

test('a card number that is typed key by key leaves none of its starts', async () => {
  const home = freshHome();
  const { recorder, type } = await recording();
  for (let length = 1; length <= 16; length++) await type('4000056655665556'.slice(0, length));
  await recorder.flush();
  const [{ eventDetails, frame }] = await eventsOf(1);
  expect(eventDetails.inputValues.join()).not.toMatch(/\d/);
  expect(frame).not.toBeNull();
  expect(bytesOnDisk(home).includes('400005665566')).toBe(false);
});

test('an action that is cut short after it was sent still has its pair', async () => {
  freshHome();
  const { act } = await recording();
  await expect(act({ ...CLICK, fault: AbortSignal.abort().reason })).rejects.toThrow();
  const [before, after] = await eventsOf(1);
  expect(after).toMatchObject({ frameMissing: 'CANCELLED', eventDetails: { actionId: before.id } });
});

test('a damaged store fails no action, and the answer says so once', async () => {
  writeFileSync(join(freshHome(), 'audit.db'), 'not a database'.repeat(100));
  const { recorder, act, type } = await recording();
  for (const { warnings } of [await act(CLICK), await type('one'), await type('two')]) {
    expect(warnings).toEqual([expect.stringContaining('audit trail')]);
  }
  await recorder.flush();
});

test('keys are read with their modifiers and common other names', () => {
  expect(parseKeystroke('ctrl+Shift+a')).toMatchObject({ key: 'A', code: 'KeyA', ctrlKey: true, shiftKey: true });
  expect(parseKeystroke('Control++')).toMatchObject({ key: '+', ctrlKey: true });
  expect(['hello', 'a+b', '', 'Control+'].map(parseKeystroke)).toEqual(Array(4).fill(undefined));
});

test('the tools that read and act cost a model under 4.5 kB', () => {
  const tools = listedTools().filter(({ name }) => /^page_(snapshot|click|fill|press|scroll|count|wait)$/.test(name));
  expect(tools).toHaveLength(7);
  expect(JSON.stringify(tools).length).toBeLessThan(4500);
});
