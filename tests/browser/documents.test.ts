import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { BROWSERS } from '../rig/desktop.ts';
import { decode } from '../rig/pixels.ts';
import { useBrowser } from '../rig/suite.ts';
import { leftoverCases } from './leftover-cases.ts';

const ROWS = Array.from({ length: 120 }, (_, index) => `row ${index + 1}`);
const GREEN = [0, 255, 0];
const PNG = await sharp({ create: { width: 200, height: 100, channels: 3, background: '#0f0' } })
  .png()
  .toBuffer();
const PDF =
  '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n' +
  '3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]>>endobj\ntrailer<</Root 1 0 R>>';

const file = (type, body) => (_request, response) => response.writeHead(200, { 'content-type': type }).end(body);
const JSON_FILE = file('application/json', JSON.stringify(ROWS, null, 1));

describe.each(BROWSERS)('%s', (name) => {
  const world = useBrowser(name, { size: [800, 720] });
  const call = (...args) => world.agent.call(...args);

  leftoverCases(world, name);

  async function expectWholeText(what) {
    expect((await call('page_snapshot')).tree, what).toMatch(/row 1\b.*row 120/s);
    const [view, whole] = [await call('page_screenshot'), await call('page_screenshot', { fullPage: true })];
    expect(whole.region.height, what).toBeGreaterThan(view.region.height);
    expect([...(view.warnings ?? []), ...(whole.warnings ?? [])], what).toEqual([]);
  }

  test('plain text and XML are read and captured whole', async () => {
    await world.open(file('text/plain', ROWS.join('\n')));
    await expectWholeText('text');
    await world.open(file('application/xml', `<rows>${ROWS.map((row) => `<row>${row}</row>`).join('')}</rows>`));
    await expectWholeText('XML');
  });

  test('an image is captured, and named in the snapshot', async () => {
    await world.open(file('image/png', PNG));
    const image = await decode((await call('page_screenshot', { format: 'png' })).image);
    expect(image.count(GREEN)).toBe(200 * 100);
    expect((await call('page_snapshot')).tree).toContain('an image file of 200 by 100 pixels');
  });

  test('a PDF is said to be one', async () => {
    await world.open(file('application/pdf', PDF));
    const words = await call('page_snapshot').then(({ tree }) => tree, String);
    expect(words).toContain('PDF');
    expect(words).not.toMatch(/JSON|store|policy/);
  });

  test('a page that did not load is said to be the error page', async () => {
    const { tab } = await world.open('<p>First');
    await world.agent.fails('page_navigate', { url: world.site.add((request) => request.socket.destroy()) });
    expect((await world.agent.fails('page_snapshot', { tab })).message).toContain('did not load');
  });

  test('a page that keeps redirecting gives its picture or PAGE_CHANGED', async () => {
    await world.open(`<body style="margin:0;height:1000px;background:#0f0"><script>
      const hops = Number(location.search.slice(1));
      setTimeout(() => location.replace('?' + (hops + 1)), hops ? 1 : 700)</script>`);
    const outcomes = [];
    while (outcomes.filter((outcome) => outcome !== 'picture').length < 2 && outcomes.length < 20) {
      const taken = call('page_screenshot', { fullPage: true });
      outcomes.push(
        await taken.then(() => 'picture').catch(({ code, message }) => (code === 'PAGE_CHANGED' ? code : message)),
      );
    }
    expect(outcomes.filter((outcome) => !/^(picture|PAGE_CHANGED)$/.test(outcome))).toEqual([]);
  });

  test("JSON is read and captured whole, or the user's Firefox names its viewer and what works instead", async () => {
    await world.open(JSON_FILE);
    if (name === 'firefox') {
      const { code, message } = await world.agent.fails('page_snapshot');
      expect([code, message]).toEqual([
        'CAPTURE_UNSUPPORTED',
        expect.stringMatching(/^[^.]*JSON viewer.*private session/),
      ]);
      await call('session_start', { private: true, browser: name });
      await call('tab_open', { url: world.site.add(JSON_FILE) });
    }
    await expectWholeText('JSON');
  });
});
