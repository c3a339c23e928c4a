import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { CUSTOMER, startShop } from '../pages/shop.ts';
import { desktop } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { serve } from '../rig/site.ts';
import { storeToken } from '../rig/tokens.ts';

/** A desktop with a vault, a site and an agent, and no browser but the private ones. */
export function useVault(browser) {
  const world = {};
  beforeAll(async () => {
    world.desk = await desktop({ windowManager: true });
    // No keychain, whatever the machine has.
    world.desk.env.DBUS_SESSION_BUS_ADDRESS = 'unix:path=/dev/null';
    vi.stubEnv('TABSHOT_HOME', join(world.desk.home, '.tabshot'));
    world.site = await serve();
    world.agent = await world.desk.agent();
  });
  afterAll(async () => {
    await world.desk?.close();
    world.site?.close();
    vi.unstubAllEnvs();
  });

  world.start = (options) => world.agent.call('session_start', { private: true, browser, ...options });
  world.addToken = (name, kind, value, facts) =>
    storeToken(name, value, { kind, origin: [world.site.origin], ...facts });
  /** A shop, with a token of each kind for it. */
  world.openShop = async (options, customer = CUSTOMER) => {
    const shop = await startShop({ accounts: [customer], ...options });
    onTestFinished(shop.close);
    const places = { origin: [shop.origin], frameOrigin: [shop.payOrigin] };
    for (const [kind, value] of Object.entries(customer))
      await world.addToken(`my-${kind}`, kind, value, { ...places, card: kind.startsWith('cc-') ? 'mine' : undefined });
    return shop;
  };
  world.trailOf = async (session) =>
    JSON.parse((await world.desk.cli(['audit', 'export', `${session}`, '-o', '-'])).stdout);
  return world;
}

export async function expectBlack(answer, source = answer.image) {
  const image = await decode(source);
  expect(answer).toMatchObject({
    redaction: 'blackout',
    format: 'png',
    reason: expect.stringContaining('do not repeat'),
  });
  expect([image.format, image.width, image.height, image.count([0, 0, 0], 0)]).toEqual(['png', 1280, 800, 1280 * 800]);
}

export function filesUnder(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ path, bytes: readFileSync(path) }));
}

/** Buys what is in the basket. It knows the tools and English, and nothing of the shop's markup. */
export async function checkOut(agent, url) {
  const { tokens } = await agent.call('vault_list');
  const errors = [];
  let total;
  await agent.call('tab_open', { url });
  let seen = await agent.call('page_observe');
  const act = async (tool, { ref }, args) => {
    const { observation } = await agent.call(tool, { target: { ref }, ...args });
    seen = observation ?? (await agent.call('page_observe'));
  };
  const control = (test) => seen.controls.find(test);

  for (let step = 0; step < 8; step++) {
    while (seen.loading) seen = await agent.call('page_observe');
    if (seen.page === 'confirmation') return { errors, total };
    total = seen.total ?? total;
    if (seen.errorText) errors.push(seen.errorText);
    for (const field of seen.controls.filter(({ empty, purpose }) => empty && purpose)) {
      const { token } = tokens.find(({ token, kind }) => token.startsWith('my-') && kind === field.purpose);
      await act('vault_fill', field, { token });
    }
    const standard = control(({ role, label, checked }) => role === 'radio' && /standard/.test(label) && !checked);
    const terms = control(({ role, label, checked }) => role === 'checkbox' && /terms/.test(label) && !checked);
    for (const choice of [standard, terms].filter(Boolean)) await act('page_click', choice);
    const onward = ({ label }) => /^(sign in|continue to payment|place order)$/.test(label);
    await act('page_click', control((one) => one.role === 'button' && onward(one)) ?? control(onward));
  }
  throw new Error(`The checkout did not end: ${JSON.stringify(seen)}`);
}
