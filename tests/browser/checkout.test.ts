import { describe, expect, test } from 'vitest';
import { CUSTOMER, spellingsOf } from '../pages/shop.ts';
import { BROWSERS } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { checkOut, filesUnder, useVault } from './use-vault.ts';

describe.each(BROWSERS)('%s', (name) => {
  const world = useVault(name);

  test('an agent checks out blind at a shop that echoes everything, and no value is left anywhere', async () => {
    const { agent, desk } = world;
    const shop = await world.openShop({ echo: true });
    const { session } = await world.start();
    const { errors, total } = await checkOut(agent, shop.origin);

    expect(total).toBe('€47.40');
    expect(errors).toEqual([expect.stringMatching(/^card … could not be verified/)]);
    expect(shop.orders).toMatchObject([
      {
        user: CUSTOMER.username,
        address: {
          email: CUSTOMER.email,
          name: CUSTOMER.name,
          street: CUSTOMER['street-address'],
          postcode: '90817',
          country: 'DE',
        },
        card: { number: '4242 4242 4242 4242', expiry: '11 / 39', code: '7391' },
      },
    ]);
    for (const tool of ['tab_list', 'page_screenshot', 'page_observe']) await agent.call(tool);
    await agent.call('page_navigate', { history: 'reload' });
    await agent.fails('page_click', { target: { selector: 'a' } });
    await agent.fails('page_fill', { target: { selector: 'select' }, text: 'nothing like it' });
    expect(await agent.call('session_outcome', { status: 'confirmed', total })).toMatchObject({ receipt: false });
    await agent.call('session_end');

    const trail = await world.trailOf(session);
    const blackedOut = trail.slice(trail.findIndex(({ eventType }) => eventType === 'token_fill'));
    expect(blackedOut.filter(({ dataUrl, title, eventDetails }) => dataUrl || title || eventDetails.element)).toEqual(
      [],
    );
    expect(blackedOut.filter(({ eventType }) => eventType === 'spend')).toHaveLength(2);
    expect(blackedOut[0]).toMatchObject({
      frameMissing: 'blackout',
      eventDetails: { tool: 'vault_fill', tokenKind: 'username', origin: shop.origin },
    });
    expect(blackedOut.at(-1).eventDetails).toMatchObject({ status: 'confirmed', total });

    await desk.cli(['audit', 'export', `${session}`, '--format', 'html', '-o', 'report.html']);
    const texts = [agent.transcript.join('\n'), JSON.stringify(trail.map(({ dataUrl, ...event }) => event))];
    const places = [
      ...filesUnder(desk.root),
      ...texts.map((text) => ({ path: text.slice(0, 30), bytes: Buffer.from(text) })),
    ];
    // The shortest values turn up by chance in ids and compressed bytes, so they are looked for as words in text.
    for (const value of Object.values(CUSTOMER).filter(({ length }) => length > 5)) {
      const found = spellingsOf(value).flatMap((spelt) =>
        places.filter(({ bytes }) => bytes.includes(spelt) || bytes.includes(spelt, 0, 'utf16le')),
      );
      expect(
        found.map(({ path }) => path),
        value,
      ).toEqual([]);
    }
    expect(texts.join()).not.toMatch(/(?<![\w.:])(90817|7391|11 ?\/ ?39)\b/);
  });

  test('a new session sees again and has none of the old cookies or storage; without a fill it keeps a receipt', async () => {
    const { agent } = world;
    const shop = await world.openShop(
      {},
      { username: CUSTOMER.username, 'current-password': CUSTOMER['current-password'] },
    );
    await world.start();
    await agent.call('tab_open', { url: `${shop.origin}/signin` });
    await agent.call('vault_fill', { token: 'my-username', target: { text: 'Email or username' } });
    await agent.call('vault_fill', { token: 'my-current-password', target: { text: 'password' } });
    const { observation } = await agent.call('page_press', { key: 'Enter' });
    expect(observation.controls.map(({ label }) => label)).toContain('sign out');

    const { session } = await world.start();
    const asked = shop.received.length;
    await agent.call('tab_open', { url: `${shop.origin}/address` });
    expect(shop.received[asked].cookie).toBeUndefined();
    expect((await agent.call('page_snapshot')).tree).not.toMatch(/Sign out|Last visit/);
    expect((await agent.call('page_screenshot')).redaction).toBe('none');
    expect(await agent.call('session_outcome', { status: 'confirmed', total: 'ada@mail.example' })).toMatchObject({
      receipt: true,
    });
    const { dataUrl, eventDetails } = (await world.trailOf(session)).at(-1);
    const receipt = await decode(Buffer.from(dataUrl.split(',')[1], 'base64'));
    expect([receipt.width, receipt.at(5, 5), eventDetails.status, eventDetails.total]).toEqual([
      1024,
      [36, 70, 58],
      'confirmed',
      undefined,
    ]);
  });
});
