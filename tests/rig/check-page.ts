import { expect } from 'vitest';
import { pageState } from '../pages/page-state.ts';
import { heightOf, rowsOf, wrongRow } from '../pages/stripes.ts';
import { decode } from './pixels.ts';

/** A lossless capture at full size, with the image decoded. */
export async function captureExactly(agent, request) {
  const answer = await agent.call('page_screenshot', { ...request, format: 'png', maxLongSide: 16384, save: true });
  return { ...answer, image: await decode(answer.savedTo) };
}

/** The same at a fifth of the size, where tiles are grabbed small and by the quickest route. */
export async function checkPageShrunk({ agent, site }, page) {
  const url = site.add(typeof page.html === 'function' ? page.html(site) : page.html);
  const { tab } = await agent.call('tab_open', { url });
  const height = heightOf(Object.values(page.columns)[0]);
  const { image, scale, region } = await agent.call('page_screenshot', {
    fullPage: true,
    format: 'png',
    maxLongSide: Math.round(height / 5),
  });
  await agent.call('tab_close', { tab });
  expect(Math.abs(region.height - height)).toBeLessThanOrEqual(1);
  const pixels = await decode(image);
  for (const [x, stripes] of Object.entries(page.columns))
    expect(wrongRow(pixels, Number(x), stripes, scale, 3)).toBeUndefined();
}

/** Opens one of the cases in tests/pages, captures it, and checks the picture and that the page is as it was. */
export async function checkPage({ agent, site, user }, page, { background, scale = 1 }) {
  const url = site.add(typeof page.html === 'function' ? page.html(site) : page.html);
  const { tab } = await agent.call('tab_open', { url, background });
  try {
    const driven = await user.page(url);
    const before = await driven.evaluate(pageState);
    const { image, truncated, warnings } = await captureExactly(agent, page.request ?? { fullPage: true });

    expect(truncated).toBe(false);
    const unexpected = warnings.filter((warning) => !(page.mayWarn && warning.startsWith(page.mayWarn)));
    if (!page.warns) expect(unexpected).toEqual(page.warnsOf ? [expect.stringMatching(page.warnsOf)] : []);
    expect(Math.abs(image.width - (page.width ?? before.width) * scale)).toBeLessThanOrEqual(scale === 1 ? 0 : 2);
    for (const [x, stripes] of Object.entries(page.columns ?? {})) {
      expect(wrongRow(image, Number(x), stripes, scale, page.margin)).toBeUndefined();
      if (!page.anyHeight)
        expect(Math.abs(image.height - heightOf(stripes) * scale)).toBeLessThanOrEqual(scale === 1 ? 0 : 2);
    }
    for (const [x, colour, rows] of page.once ?? []) expect(rowsOf(image, x, colour, scale)).toBeCloseTo(rows, -0.5);
    for (const [colour, rows] of page.lastRows ?? [])
      expect(rowsOf(image, 800, colour, scale)).toBeGreaterThanOrEqual(rows - 1);
    page.check?.(image);
    if (page.without) expect(image.count(page.without)).toBe(0);

    const after = await driven.evaluate(pageState);
    expect(after).toEqual(page.changes ? { ...before, markup: after.markup } : before);
  } finally {
    await agent.call('tab_close', { tab });
  }
}
