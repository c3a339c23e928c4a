import { until } from './until.ts';

/** A Puppeteer page's frames. Puppeteer learns of another site's frame some time after the page has loaded it. */
export const framesOf = (page) =>
  until('Puppeteer to know all frames', async () => {
    const frames = page.frames();
    const counts = await Promise.all(frames.map((frame) => frame.evaluate('window.length')));
    return counts.reduce((sum, count) => sum + count, 1) <= frames.length && frames;
  });
