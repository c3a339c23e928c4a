import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { BROWSERS } from '../rig/desktop.ts';
import { until } from '../rig/until.ts';
import { extensionFrameTests } from './extension-frames.ts';
import { consoleCases } from './page-events/console.ts';
import { dialogCases } from './page-events/dialogs.ts';
import { loadingCases } from './page-events/loading.ts';
import { useActions } from './use-actions.ts';

describe.each(BROWSERS)('actions and their records in %s', (name) => {
  const world = useActions(name, { size: [640, 520], oneProcess: true });
  const { show, call, click, fill, press } = world;
  let session;
  const audit = async (verb, ...rest) => (await world.desk.cli(['audit', verb, `${session}`, ...rest])).stdout;
  const trail = async () => JSON.parse(await audit('export', '-o', '-'));
  const details = async (actionType) =>
    (await trail()).map(({ eventDetails }) => eventDetails).filter((one) => one.actionType === actionType);
  beforeEach(async () => {
    ({ session } = await call('session_start'));
  });

  dialogCases(world, name);
  loadingCases(world);
  consoleCases(world, name);
  if (name === 'chrome') extensionFrameTests(world);

  test('rows that move and a button that is rebuilt are hit, and the trail names them', async () => {
    const { read } = await show(`<div id="box"></div><div id="list"></div><script>
      var hits = [], turn = 0;
      list.innerHTML = '<p><button></button></p>'.repeat(5);
      onclick = ({ target }) => hits.push(target.textContent);
      // A hidden tab's timers are slowed, and a worker's are not.
      new Worker(URL.createObjectURL(new Blob(['setInterval(() => postMessage(0), 100)']))).onmessage = () => {
        turn++;
        box.innerHTML = '<button>Rebuilt</button>';
        list.querySelectorAll('button').forEach((button, at) => (button.textContent = 'Row ' + ((at + turn) % 5)));
      }</script>`);
    const asked = ['Row 1', 'Rebuilt', 'Row 3'];
    for (const text of asked) await click({ text });
    expect(await read('hits')).toEqual(asked);
    expect((await details('click')).map(({ element }) => element.text)).toEqual(asked);
  });

  test('each step and each typed key is in the trail with its frame, and no key of a password is named', async () => {
    await show('<canvas tabindex=0></canvas><input aria-label=Name><input type=password>');
    const steps = [
      { action: 'click', target: { role: 'canvas' }, modifiers: ['Shift'], count: 3 },
      { action: 'press', text: 'a7\tAda\tqz' },
    ];
    await call('page_steps', { steps });
    await call('session_end');
    expect(await audit('show')).toMatch(
      /Clicked .*\(Shift, 3 times\).*Pressed a\b.*Pressed a key.*Pressed Tab.*“Ada”.*Pressed Tab/s,
    );
    const records = (await trail()).filter(({ eventType }) => eventType !== 'page_read');
    expect(JSON.stringify(records.map(({ eventDetails }) => eventDetails))).not.toMatch(/"(7|q|z|qz)"/);
    expect(records.filter(({ dataUrl }) => !dataUrl)).toEqual([]);
  });

  test('the keys of a card number that is typed into no field are not named', async () => {
    await show('<p>A till');
    await call('page_press', { text: '4242424242424242' });
    expect((await details('key_result')).map(({ inputValue }) => inputValue)).toEqual(Array(16).fill(null));
  });

  test('switches, keys and numbers are recorded as what they were, and split fields not at all', async () => {
    const boxes = (name, count, size) =>
      Array.from({ length: count }, (_, at) => `<input id="${name}${at}" maxlength="${size}" size="2">`).join('');
    await show(`<button role="switch" aria-checked="false"
        onclick="queueMicrotask(() => (this.ariaChecked = 'true'))">Notify</button>
      <p><input id="tags" onkeydown="event.key === ',' && event.preventDefault()"></p>
      <fieldset><legend>Card number</legend>${boxes('c', 4, 4)}</fieldset>
      <fieldset><legend>Verification code</legend>${boxes('o', 6, 1)}</fieldset>`);
    await fill({ role: 'switch' }, 'true');
    await fill('#tags', 'a');
    await press(',', '4', '2');
    for (const at of [0, 1, 2, 3]) await fill(`#c${at}`, '5555');
    await fill('#o2', '7');
    const values = (await details('input_result')).map(({ inputValue }) => inputValue);
    expect(values).toEqual(['true', 'a', 'a42', ...Array(5).fill(null)]);
    expect(await audit('show')).toMatch(/Switched on “Notify”.*Pressed ,/s);
  });

  test('each field of one fill has its record and a frame that shows it, and an upload has its file names', async () => {
    await show(`<input id="a"><input id="b"><div style="height:2000px"></div><input id="c"><input type="file" hidden>`);
    await call('page_fill', { fields: ['a', 'b', 'c'].map((id) => ({ target: { selector: `#${id}` }, text: id })) });
    writeFileSync(join(world.desk.project, 'plan.txt'), 'words');
    await call('page_upload', { target: { selector: '[type=file]' }, paths: ['plan.txt'] });
    await call('session_end');
    const records = (await trail()).filter(({ eventType }) => eventType !== 'page_read');
    const facts = records.map(({ eventDetails }) => eventDetails.files ?? eventDetails.inputValue);
    expect(facts).toEqual(['a', 'b', 'c', ['plan.txt']]);
    const [a, b, c, upload] = records.map(({ dataUrl }) => dataUrl);
    expect([a, c, upload]).toEqual(Array(3).fill(expect.stringMatching(/^data:image/)));
    expect([a === b, b === c]).toEqual([true, false]);
  });

  test('a hover and a drag are in the trail, each with its frames', async () => {
    await show('<p>Card</p><p>Done</p>', { background: false });
    await call('page_hover', { target: { text: 'Done' } });
    await call('page_drag', { from: { text: 'Card' }, to: { text: 'Done' } });
    await call('session_end');
    const records = (await trail()).filter(({ eventType }) => /hover|drag/.test(eventType));
    expect(records.map(({ dataUrl }) => dataUrl)).toEqual(Array(4).fill(expect.stringMatching(/^data:image/)));
    expect(records[0].eventDetails.element.text).toBe('Done');
    expect(records[2].eventDetails).toMatchObject({ element: { text: 'Card' }, to: { element: { text: 'Done' } } });
  });

  test('fills in two tabs at once both have their frames', async () => {
    const tabs = [await show('<input>'), await show('<input>')];
    await Promise.all(tabs.map(({ tab }) => call('page_fill', { tab, target: { selector: 'input' }, text: 'both' })));
    await call('session_end');
    const typed = (await trail()).filter(({ eventType }) => eventType === 'input');
    expect(typed.map(({ dataUrl }) => dataUrl)).toEqual(Array(2).fill(expect.stringMatching(/^data:image/)));
  });

  test.each([
    ['host', () => process.kill(world.user.hostPid(), 'SIGKILL')],
    ['background script', () => world.user.stopBackground()],
    ['browser', () => world.user.kill()],
  ])('a click that outlives the %s is OUTCOME_UNKNOWN, sent once and in the trail', async (what, stop) => {
    const host = world.user.hostPid();
    let orders = 0;
    // The request stays open, and the action waits for it.
    const buy = world.site.add(() => void (++orders && stop()));
    await call('tab_open', { url: world.site.add(`<button onclick="fetch('${buy}')">Buy</button>`) });
    expect((await world.agent.fails('page_click', { target: { text: 'Buy' } })).code).toBe('OUTCOME_UNKNOWN');
    if (what !== 'browser')
      await until('a new host', async () => (world.user.hostPid() ?? host) !== host && call('tab_list'));
    expect(await details('click')).toMatchObject([{ element: { text: 'Buy' } }]);
    expect(orders).toBe(1);
  });
});
