import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { withFileLock } from '../../native-host/home/lock.ts';
import { setPaused } from '../../native-host/home/pause.ts';
import { changeToken, listTokens } from '../../native-host/vault/store.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { scratchHome } from './stand-in-extension.ts';
import { addCard, privateBrowser } from './stand-in-private-browser.ts';

describe("a card's spends", () => {
  const codeOf = (filling) =>
    filling.then(
      () => 'filled',
      ({ code }) => code,
    );
  const left = async () => (await listTokens())[0].spendsLeft;

  test('are counted before the number is sent, and not when the field is refused', async () => {
    await addCard();
    const { extension, fill } = await privateBrowser();
    const { checkField } = extension.answers;
    extension.answers.checkField = () => Promise.reject(new Error('no such field'));
    await codeOf(fill('visa'));
    const seen = [];
    const writeSecret = async () => seen.push(await left()) && 'written';
    Object.assign(extension.answers, { checkField, writeSecret });
    await fill('visa');
    expect(seen).toEqual([4]);
  });

  test('are not used up by a pause before the number is sent, also while the vault is being written', async () => {
    await addCard();
    const { extension, fill } = await privateBrowser();
    async function pauseDuring(filling) {
      await setPaused(true);
      expect(await filling).toBe('BLOCKED_BY_USER');
      await setPaused(false);
    }
    let goOn;
    extension.answers.prepareForAction = () => new Promise((resolve) => (goOn = resolve));
    const preparing = codeOf(fill('visa'));
    await vi.waitUntil(() => goOn, 10_000);
    await pauseDuring(preparing);
    expect(await left()).toBe(5);
    goOn();

    const next = await privateBrowser();
    const vault = () => readFileSync(join(scratchHome(), 'vault'), 'utf8');
    const before = vault();
    await withFileLock(join(scratchHome(), 'vault.lock'), async () => {
      const counting = codeOf(next.fill('visa'));
      await vi.waitUntil(() => next.extension.calls('prepareForAction').length, 10_000);
      await pauseDuring(counting);
    });
    await vi.waitUntil(async () => vault() !== before && (await left()) === 5, 10_000);
    expect([extension, next.extension].flatMap(({ calls }) => calls('writeSecret'))).toEqual([]);
  });

  test('are given back when the last check of the field fails, but not after a failure that may have sent it', async () => {
    await addCard();
    for (const [isUnsent, expected] of [
      [true, 5],
      [false, 4],
    ]) {
      const { extension, fill } = await privateBrowser();
      extension.answers.writeSecret = (_params, { note }) => {
        if (isUnsent) note('unsent');
        throw new TabshotError('FIELD_NOT_ALLOWED', 'The field is covered.');
      };
      expect([await codeOf(fill('visa')), await left()]).toEqual(['FIELD_NOT_ALLOWED', expected]);
    }
  });

  test('bind hosts that fill at once, outlast the trail and a replacement, and lapse after a day', async () => {
    await addCard({ maxSpends: 2 });
    const browsers = [await privateBrowser(), await privateBrowser(), await privateBrowser()];
    const outcomes = await Promise.all(browsers.map(({ fill }) => codeOf(fill('visa'))));
    expect(outcomes.sort()).toEqual(['SPEND_LIMIT', 'filled', 'filled']);
    expect(browsers.flatMap(({ extension }) => extension.calls('writeSecret'))).toHaveLength(2);

    rmSync(join(scratchHome(), 'audit.db'));
    await addCard({ maxSpends: 2 });
    const { fill, call } = await privateBrowser();
    expect([await codeOf(fill('visa')), (await call('page_screenshot')).redaction]).toEqual(['SPEND_LIMIT', 'none']);
    const dayAgo = Date.now() - 24 * 3600_000;
    await changeToken('visa', (token) => ({ ...token, spends: [dayAgo + 60_000, dayAgo - 1] }));
    expect((await listTokens())[0].spendsLeft).toBe(1);
  });
});
