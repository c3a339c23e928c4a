// Pages that are complete at once and never rest. Each is the article, with a field and something that goes on.
import { article } from './pages.ts';
import type { Site } from './rig.ts';

const PANEL = `<div style="position:fixed;left:60px;top:40px;width:700px;background:#fff">
  <input id="note" autocomplete="off"><p id="news">News</p></div>`;

const AGAIN = 'const again = (ms, step) => (async function round() { await step(); setTimeout(round, ms); })();';
const EACH_FRAME = 'const eachFrame = (step) => requestAnimationFrame((now) => (step(now), eachFrame(step)));';

const running = (script: string): string => `<script>${AGAIN}${EACH_FRAME}${script}</script>`;

const answersAfter = (site: Site, ms: number): string =>
  site.add((_request, response) => void setTimeout(() => response.end('{}'), ms));

/** Half of them are of another site. */
function frames(site: Site, count: number): string {
  const advert = site.add('<body style="margin:0;background:#ddd"><a href="#">An advert</a>');
  const addresses = [advert, advert.replace('127.0.0.1', 'localhost')];
  return Array.from({ length: count }, (_, n) => `<iframe src="${addresses[n % 2]}?${n}"></iframe>`).join('');
}

const PARTS: Record<string, (site: Site) => string> = {
  Still: () => '',
  'A poll': (site) => running(`again(250, () => fetch('${answersAfter(site, 300)}?at=' + Date.now()))`),
  'A long poll of 3 s': (site) => running(`again(0, () => fetch('${answersAfter(site, 3000)}?since=' + Date.now()))`),
  'A timer': () => running('again(200, () => {})'),
  'A clock': () => running('again(200, () => (news.textContent = Date.now()))'),
  'A ticker': () => running("eachFrame((now) => (news.style.translate = (now / 20) % 600 + 'px'))"),
  'An animated canvas': () =>
    running(`const pen = news.appendChild(document.createElement('canvas')).getContext('2d');
      eachFrame((now) => Object.assign(pen, { fillStyle: 'hsl(' + now / 10 + ' 70% 50%)' }).fillRect(0, 0, 300, 150))`),
  'A beacon at each click': (site) =>
    running(
      `onclick = () => void fetch('${answersAfter(site, 800)}', { method: 'POST', keepalive: true, mode: 'no-cors' })`,
    ),
  '30 iframes below': (site) => frames(site, 30),
};

export const LIVE_PAGES = Object.keys(PARTS);

export const livePage = (site: Site, name: string): string => site.add(article(10) + PANEL + PARTS[name]?.(site));
