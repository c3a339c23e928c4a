// Elements whose content is not just what their box shows.
import { BLUE, html, LIME, PINK, RED, rgb, stack, tones, WHITE } from './stripes.ts';

const target = { selector: '#it' };
const card = html(
  `<div id="it" style="position:relative;margin:100px;width:300px;height:120px;background:${rgb(BLUE)};box-shadow:0 0 0 10px ${rgb(PINK)}"><div style="position:absolute;top:100%;width:200px;height:150px;background:${rgb(LIME)}"></div><a style="position:absolute;left:-9999px">Skip</a></div>`,
);
const list = html(
  `${stack([[RED, 900]])}<div id="it" style="width:300px;height:200px;overflow:auto;border:solid ${rgb(PINK)};border-width:5px 0">${stack(tones(6))}</div><script>it.scrollTop=100</script>`,
);

export const elements = {
  'the box of a card with an open menu': {
    html: card,
    request: { target },
    warnsOf: /sticks out of the element/,
    width: 300,
    columns: { 100: [[BLUE, 120]] },
  },
  'all of that card, with its ring': {
    html: card,
    request: { target, fullPage: true, padding: 20 },
    width: 340,
    columns: {
      100: [
        [WHITE, 10],
        [PINK, 10],
        [BLUE, 120],
        [LIME, 150],
        [WHITE, 20],
      ],
    },
  },
  'the box of a list that scrolls': {
    html: list,
    request: { target },
    warnsOf: /scrolls inside div/,
    width: 300,
    columns: { 100: [[PINK, 5], ...tones(2, 100, 1), [PINK, 5]] },
  },
  'all of that list': {
    html: list,
    request: { target, fullPage: true },
    width: 300,
    columns: { 100: [[PINK, 5], ...tones(6), [PINK, 5]] },
    without: RED,
  },
  'an element with no box, around floats': {
    html: html(
      `${stack([[RED, 900]])}<div id="it" style="display:contents"><div><div style="float:left;width:300px">${stack(tones(3))}</div></div></div>`,
    ),
    request: { target },
    width: 300,
    columns: { 100: tones(3) },
  },
  "padding that reaches past a panel's edge, and ends at the page's": {
    html: html(
      `${stack([[PINK, 60]])}<main style="height:400px;overflow:auto"><div id="it" style="width:300px">${stack(tones(1))}</div>${stack([[LIME, 900]])}</main><script>document.querySelector('main').scrollTop=300</script>`,
    ),
    request: { target, padding: 30 },
    width: 330,
    columns: { 100: [[PINK, 30], ...tones(1), [LIME, 30]] },
  },
  'tight text in a row with negative margins, which leaves nothing out': {
    html: html(
      '<div id="it" style="width:300px;margin:50px;font:40px/1 serif"><div style="margin:0 -15px;padding:0 15px">Heading</div><p style="position:absolute;visibility:hidden">Tooltip</p></div>',
    ),
    request: { target },
    width: 300,
    columns: { 290: [[WHITE, 40]] },
  },
};
