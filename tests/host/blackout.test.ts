import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { toolInBlackout } from '../../native-host/host/blackout/allowed-tools.ts';
import { HOST_TOOLS } from '../../native-host/tools/index.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { storeToken } from '../rig/tokens.ts';
import { configure, scratchHome, standInExtension } from './stand-in-extension.ts';

const ORIGIN = 'http://127.0.0.1';
const at = (selector) => ({ target: { selector } });
const PASSWORD = { token: 'pass', ...at('#pass') };
const NUMBER = { token: 'visa', ...at('#number') };
const CODE = { token: 'visa-code', ...at('#code') };

const element = { tag: 'input', id: null, className: null, text: null, type: null, name: null };
const FIELD = { ref: 'abcd1', element, sensitive: true, takesText: true };

/** A private browser whose every field takes every token, with a password and a card in the vault. */
async function privateSession(answers = {}) {
  const extension = await standInExtension({
    isPrivate: true,
    answers: {
      checkField: () => ({ control: FIELD, origin: ORIGIN, pageNames: ['pass', 'number', 'code'] }),
      writeSecret: () => 'written',
      wouldForward: () => false,
      matchingRefs: () => ['abcd2'],
      untilLeft: () => new Promise(() => {}),
      ...answers,
    },
  });
  const add = (name, kind, value, card) => storeToken(name, value, { kind, origin: [ORIGIN], card });
  await add('pass', 'current-password', 'hunter two 2');
  await add('visa', 'cc-number', '4000 0566 5566 5556');
  await add('visa-code', 'cc-csc', '914', 'visa');
  const agent = await extension.connect();
  return { extension, agent, add, codeOf: async (...call) => (await agent.fails(...call)).code };
}

describe('before any fill', () => {
  test('a refusal sends nothing and starts no blackout', async () => {
    const { extension, agent, codeOf } = await privateSession();
    expect(await codeOf('vault_fill', { ...PASSWORD, token: 'Pass' })).toBe('UNKNOWN_TOKEN');
    expect(await codeOf('vault_fill', CODE)).toBe('CODE_NOT_AUTHORIZED');
    expect(await codeOf('session_handoff')).toBe('PRIVATE_SESSION_REQUIRED');
    expect([extension.calls('writeSecret'), (await agent.call('page_screenshot')).redaction]).toEqual([[], 'none']);
  });

  test('a damaged vault is a clear error and stays as it is', async () => {
    const { agent, codeOf } = await privateSession();
    const file = join(scratchHome(), 'vault');
    writeFileSync(file, '{"half');
    expect(await codeOf('vault_fill', PASSWORD)).toBe('VAULT_UNAVAILABLE');
    expect(await codeOf('vault_list')).toBe('VAULT_UNAVAILABLE');
    expect([(await agent.call('page_screenshot')).redaction, readFileSync(file, 'utf8')]).toEqual(['none', '{"half']);
  });
});

describe('after a fill', () => {
  test('a click that was cut short after its press is not passed off as one that never began', async () => {
    const failure = { code: 'TARGET_NOT_ACTIONABLE', message: 'The target "Pay Jordan" was pressed, and replaced.' };
    const { agent } = await privateSession({ act: () => ({ navigated: false, opened: [], warnings: [], failure }) });
    await agent.call('vault_fill', PASSWORD);
    const { message } = await agent.fails('page_click', at('button'));
    expect(message).toMatch(/^(?!.*Jordan).*pressed.*before you repeat/);
  });

  test('only the allowed keys, clicks and targets work', async () => {
    const { extension, agent, codeOf } = await privateSession();
    await agent.call('vault_fill', PASSWORD);
    for (const [tool, args, code] of [
      ['page_snapshot', {}, 'READ_REFUSED'],
      ['page_press', { key: 'a' }, 'READ_REFUSED'],
      ['page_press', { key: 'Control+Enter' }, 'READ_REFUSED'],
      ['page_click', { ...at('button'), button: 'right' }, 'READ_REFUSED'],
      ['page_click', { point: { x: 9, y: 9 } }, 'SELECTOR_REFUSED'],
      ['page_scroll', { to: { x: 0, y: 9 } }, 'SELECTOR_REFUSED'],
      ['page_scroll', { ...at('button'), to: { x: 0, y: 9 } }, 'READ_REFUSED'],
      ['page_count', at('input[value^=h]'), 'SELECTOR_REFUSED'],
      ['page_count', { target: { text: 'hunter' } }, 'SELECTOR_REFUSED'],
      ['page_wait', at('#n4'), 'SELECTOR_REFUSED'],
      ['vault_fill', { token: 'pass', ...at('input:valid') }, 'SELECTOR_REFUSED'],
    ]) {
      expect(await codeOf(tool, args), JSON.stringify(args)).toBe(code);
    }
    expect(extension.calls('act')).toEqual([]);
    expect(Object.keys((await agent.call('tab_list')).tabs[0]).sort()).toEqual(['active', 'discarded', 'tab']);
  });

  /** What was checked not to depend on a secret. Every other tool and argument, of today or later, must be refused. */
  const CHECKED = {
    tab_list: [],
    tab_open: ['url', 'background', 'look'],
    tab_close: ['tab'],
    page_navigate: ['tab', 'url', 'history', 'look'],
    page_screenshot: 'tab fullPage target clip part format quality maxLongSide transparent save filename'.split(' '),
    page_click: ['tab', 'target', 'point', 'button', 'count', 'look'],
    page_fill: ['tab', 'target', 'text', 'look'],
    page_press: ['tab', 'key', 'look'],
    page_scroll: ['tab', 'target', 'to', 'look'],
    page_dialog: ['tab', 'accept', 'text', 'look'],
    page_count: ['tab', 'target'],
    page_wait: ['tab', 'target', 'state', 'timeoutMs'],
    page_observe: ['tab'],
    vault_list: [],
    vault_fill: ['tab', 'token', 'target', 'look'],
    session_handoff: ['tab'],
    session_outcome: ['status', 'total'],
  };

  test('every tool and every argument is refused unless it was checked', async () => {
    const admits = (tool, given) => {
      try {
        toolInBlackout(tool, { given }, { blackout: {} });
        return true;
      } catch (error) {
        expect(error.code).toBe('READ_REFUSED');
        return false;
      }
    };
    const later = { name: 'page_later', input: z.strictObject({}), reach: 'page' };
    const admitted = [...HOST_TOOLS, later]
      .filter((tool) => admits(tool, {}))
      .map((tool) => {
        const names = [...Object.keys(z.toJSONSchema(tool.input, { io: 'input' }).properties), 'later'];
        return [tool.name, names.filter((name) => admits(tool, { [name]: true })).sort()];
      });
    const checked = Object.entries(CHECKED).map(([name, names]) => [name, names.toSorted()]);
    expect(Object.fromEntries(admitted)).toEqual(Object.fromEntries(checked));
  });

  test('the gate refuses what a picture may be given otherwise, and still answers black without it', async () => {
    const { agent, codeOf } = await privateSession();
    await agent.call('vault_fill', PASSWORD);
    for (const args of [{ ...at('p'), padding: 4 }, { hide: ['p'] }, { mask: ['[value^=h]'] }, { freeze: true }])
      expect(await codeOf('page_screenshot', args), JSON.stringify(args)).toBe('READ_REFUSED');
    expect((await agent.call('page_screenshot', { fullPage: true })).redaction).toBe('blackout');
  });

  test('a dialog is reduced before it is cut, a download has no name, and the extension is told to read nothing', async () => {
    const dialog = {
      id: 1,
      type: 'alert',
      message: `${'hunter '.repeat(400)}declined`,
      urls: [ORIGIN],
      answerable: true,
    };
    const download = { filename: 'hunter.pdf', urls: [ORIGIN], state: 'begun' };
    const { extension, agent } = await privateSession();
    const { act, navigate, openTab } = extension.answers;
    for (const [name, usual] of Object.entries({ act, navigate, openTab }))
      extension.answers[name] = (params) => ({ ...usual(params), dialog, download });
    await agent.call('vault_fill', PASSWORD);
    for (const [tool, args] of [
      ['page_press', { key: 'Tab' }],
      ['page_navigate', { url: ORIGIN }],
      ['tab_open', { url: ORIGIN }],
    ]) {
      const answer = await agent.call(tool, { ...args, look: true });
      expect(answer, tool).toMatchObject({
        dialog: { type: 'alert', message: '… declined' },
        download: { filename: '…' },
        observation: { page: 'other' },
        warnings: ['There is no picture while the dialog is open.'],
      });
      expect(JSON.stringify(answer)).not.toContain('hunter');
    }
    expect(extension.calls('act').map(({ policy, look }) => [policy.blackout, look])).toEqual([[true, undefined]]);
  });

  test('an action that could pass a secret on is not sent', async () => {
    const { extension, agent, codeOf } = await privateSession({
      wouldForward: () => true,
      optionsOf: () => ({ ref: 'abcd2' }),
    });
    await agent.call('vault_fill', PASSWORD);
    expect(await codeOf('page_fill', { ...at('input'), text: 'http://localhost/' })).toBe('ORIGIN_NOT_ALLOWED');
    expect(await codeOf('page_click', at('button'))).toBe('ORIGIN_NOT_ALLOWED');
    expect(await codeOf('page_press', { key: 'Enter' })).toBe('ORIGIN_NOT_ALLOWED');
    expect(extension.calls('act')).toEqual([]);
  });

  test('no origin is stored or logged but those that a token lists', async () => {
    configure({ debug: true });
    const { agent, add } = await privateSession();
    await add('user', 'username', 'quillcanary77');
    await storeToken('other', 'x9', { kind: 'username', origin: ['http://other.localhost'] });
    await agent.call('vault_fill', { token: 'user', ...at('#user') });
    for (const url of ['http://quillcanary77.localhost/', `${ORIGIN}/quillcanary77`, 'http://other.localhost/'])
      await agent.call('page_navigate', { url });
    await agent.call('tab_open', { url: 'http://quillcanary77.localhost/' });
    await agent.call('session_outcome', { status: 'confirmed' });

    const origins = (await agent.trail()).map(({ eventDetails }) => eventDetails.origin);
    expect(origins).toEqual([ORIGIN, undefined, ORIGIN, 'http://other.localhost', undefined, undefined]);
    const files = readdirSync(scratchHome(), { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
    const holding = files.filter(({ parentPath, name }) =>
      readFileSync(join(parentPath, name)).includes('quillcanary'),
    );
    expect(holding.map(({ name }) => name)).toEqual([]);
  });
});

describe('a fill', () => {
  test('is in the trail, with its spend, before the value is sent', async () => {
    const { extension, agent } = await privateSession();
    let stored;
    extension.answers.writeSecret = async () => {
      stored = (await agent.trail()).map(({ eventType }) => eventType);
      return 'gone';
    };
    const onNote = vi.fn();
    const { warnings } = await agent.call('vault_fill', NUMBER, { onNote });
    expect(onNote).toHaveBeenCalledWith({ sent: true });
    expect([stored, warnings]).toEqual([['token_fill', 'spend'], [expect.stringContaining('went away')]]);
    expect((await agent.fails('vault_fill', NUMBER)).code).toBe('ALREADY_FILLED');
  });

  test('stops a look that is under way, which then runs under the new rules', async () => {
    const { extension, agent } = await privateSession({ captureViewport: () => new Promise(() => {}) });
    const other = extension.addTab(`${ORIGIN}/other`);
    const look = agent.call('page_screenshot', { tab: other });
    await vi.waitUntil(() => extension.calls('captureViewport').length);
    await agent.call('vault_fill', { tab: 1, ...PASSWORD });
    expect((await look).redaction).toBe('blackout');
  });

  test('waits for a call that changes things', async () => {
    const { extension, agent } = await privateSession();
    const other = extension.addTab(`${ORIGIN}/other`);
    let fail;
    extension.answers.navigate = () => new Promise((_, reject) => (fail = reject));
    const change = agent.fails('page_navigate', { tab: other, history: 'reload' });
    await vi.waitUntil(() => fail);
    const fill = agent.call('vault_fill', { tab: 1, ...PASSWORD });
    await expect(vi.waitUntil(() => extension.calls('checkField').length, { timeout: 150 })).rejects.toThrow();
    fail(new TabshotError('NAVIGATION_FAILED', 'Words of the page.'));
    expect((await change).message).toBe('Words of the page.');
    await fill;
  });

  test("of a card's code is allowed once per number, in its tab, until that tab leaves", async () => {
    let leave;
    const { extension, agent, add, codeOf } = await privateSession({
      untilLeft: () => new Promise((resolve) => (leave = resolve)),
    });
    await add('other-code', 'cc-csc', '208', 'other');
    await agent.call('vault_fill', NUMBER);
    expect(await codeOf('vault_fill', NUMBER)).toBe('ALREADY_FILLED');
    expect(await codeOf('vault_fill', { ...CODE, token: 'other-code' })).toBe('CODE_NOT_AUTHORIZED');
    expect(await codeOf('vault_fill', { ...CODE, tab: extension.addTab(ORIGIN) })).toBe('CODE_NOT_AUTHORIZED');
    await agent.call('page_screenshot', { tab: 1 });
    await agent.call('vault_fill', CODE);
    expect(await codeOf('vault_fill', CODE)).toBe('CODE_NOT_AUTHORIZED');

    await agent.call('vault_fill', NUMBER);
    await vi.waitUntil(() => extension.calls('untilLeft').length === 2);
    leave();
    await vi.waitUntil(async () => (await agent.call('tab_list')).securityCodeAuthorizationReleased, 20_000);
    expect(await agent.call('tab_list')).not.toHaveProperty('securityCodeAuthorizationReleased');
    expect(await codeOf('vault_fill', CODE)).toBe('CODE_NOT_AUTHORIZED');
  });
});
