// Pages with several things that scroll, and with things that lie over them.
import { BLUE, html, LIME, PINK, RED, rgb, stack, tone, tones, WHITE } from './stripes.ts';

const DIMMED = [127, 127, 127];
const VEIL = 'position:fixed;inset:0;background:#00000080';
const ROW = 'body{height:100vh;display:flex}';
const COLUMN = `${ROW}body{flex-direction:column}body>div{flex:none}`;
const block = (colour, css) => `<div style="background:${rgb(colour)};${css}"></div>`;
const pane = (stripes, css = 'flex:1') => `<section style="overflow:auto;${css}">${stack(stripes)}</section>`;
const gap = (height) => `<div style="height:${height}px"></div>`;

export const panes = {
  'panes of different lengths side by side, with a toast across both': {
    shrunkToo: true,
    html: html(
      pane(tones(10), `flex:1;background:${rgb(BLUE)}`) +
        pane(tones(14, 100, 20)) +
        block(PINK, 'position:fixed;left:380px;bottom:20px;width:420px;height:60px'),
      ROW,
    ),
    columns: {
      200: [...tones(10), [BLUE, 400]],
      420: [...tones(10), [BLUE, 320], [PINK, 60], [BLUE, 20]],
      750: [...tones(13, 100, 20), [tone(33), 20], [PINK, 60], [tone(33), 20]],
    },
  },
  'panes above each other, between a banner and a footer that make the document scroll': {
    html: html(
      stack([[PINK, 90]]) +
        pane(tones(7), 'height:350px') +
        stack([[BLUE, 10]]) +
        pane(tones(6, 100, 7), 'height:350px') +
        stack([[LIME, 110]]),
    ),
    columns: { 600: [[PINK, 90], ...tones(7), [BLUE, 10], ...tones(6, 100, 7), [LIME, 110]] },
  },
  'a board with a long column, beside a menu': {
    html: html(
      `${pane(tones(9), 'flex:none;width:200px')}<main style="flex:1;overflow:auto;display:flex">${block(BLUE, 'flex:none;width:1300px')}${pane(tones(11, 100, 20), 'flex:none;width:300px')}</main>`,
      `${ROW}*{scrollbar-width:none}`,
    ),
    width: 1800,
    columns: { 100: [...tones(9), [WHITE, 200]], 1400: [[BLUE, 1100]], 1700: tones(11, 100, 20) },
  },
  'shadows over both ends of a panel, whose wrapper has a gradient': {
    html: html(
      `${block(BLUE, `height:50px;z-index:1;box-shadow:0 70px ${rgb(PINK)},0 30px ${rgb(PINK)}`)}<main style="flex:1;overflow:auto"><div style="width:500px">${stack([[tone(1), 1500]])}</div></main>${block(BLUE, `height:50px;z-index:1;box-shadow:0 -8px ${rgb(LIME)}`)}`,
      `${COLUMN}body{background:linear-gradient(red 300px,white 300px)}`,
    ),
    columns: {
      200: [
        [BLUE, 50],
        [PINK, 70],
        [tone(1), 1422],
        [LIME, 8],
        [BLUE, 50],
      ],
    },
    once: [[900, RED, 180]],
  },
  'a long dialog over a shorter page that scrolls': {
    html: html(
      `${gap(1000)}<div id="layer" style="${VEIL};overflow:auto"><div style="margin:40px auto;width:500px">${stack(tones(13))}</div></div><script>layer.scrollTop=200</script>`,
    ),
    columns: { 600: [[DIMMED, 40], ...tones(13), [DIMMED, 40]], 100: [[DIMMED, 1380]] },
  },
  'a dialog whose body scrolls, over a long locked page': {
    warnsOf: /ends with the open dialog/,
    html: html(
      `${gap(4000)}<dialog id="box">${stack([[PINK, 50]])}${pane(tones(10), 'min-height:0')}${stack([[LIME, 50]])}</dialog><script>box.showModal()</script>`,
      'html{overflow:hidden}dialog{display:flex;flex-direction:column;width:500px;height:calc(100% - 100px);padding:0;border:0}dialog>div{flex:none}section{outline:0}::backdrop{background:#00000080}',
    ),
    columns: { 600: [[DIMMED, 50], [PINK, 50], ...tones(10), [LIME, 50], [DIMMED, 50]], 100: [[DIMMED, 1200]] },
  },
  "a short dialog's backdrop": {
    html: html(`${gap(1700)}<div style="${VEIL}">${block(PINK, 'margin:100px auto;width:400px;height:200px')}</div>`),
    columns: {
      600: [
        [DIMMED, 100],
        [PINK, 200],
        [DIMMED, 1400],
      ],
    },
  },
  'a fixed sidebar below a header, whose long menu follows the page a moment later': {
    html: html(
      `<nav style="position:fixed;inset:60px auto 0 0;width:200px;display:flex;flex-direction:column;background:${rgb(BLUE)}">${pane(tones(9), 'flex:1')}${block(LIME, 'flex:none;height:40px')}</nav><div style="margin-left:200px">${stack(tones(20, 100, 20))}</div>` +
        "<script>const menu=document.querySelector('section');let last=0;menu.scrollTop=100;onscroll=()=>setTimeout(()=>{menu.scrollTop+=scrollY-last;last=scrollY},20)</script>",
    ),
    columns: { 100: [[WHITE, 60], ...tones(9), [LIME, 40], [BLUE, 1000]], 600: tones(20, 100, 20) },
  },
  'a fixed sidebar that hides its overflow, with a menu that is a little too long': {
    html: html(
      `<nav style="position:fixed;inset:0 auto 0 0;width:200px;overflow:hidden;background:${rgb(BLUE)}">${stack(tones(10)).replaceAll('></div>', '>Item</div>')}</nav><div style="margin-left:200px">${stack(tones(20, 100, 20))}</div>`,
    ),
    columns: { 100: [...tones(10), [BLUE, 1000]], 600: tones(20, 100, 20) },
  },
  "a list in an article, under a scrollbar library's rail": {
    warnsOf: /scrolls inside section \[ref=\w+\]\./,
    html: html(
      `<section style="position:relative;height:300px;overflow:hidden">${stack(tones(9))}${block(BLUE, 'position:absolute;top:0;right:0;width:15px;height:300px;opacity:0')}</section>${gap(1000)}`,
    ),
    columns: { 600: [...tones(3), [WHITE, 1000]] },
  },
  "a panel whose library's rail follows the scrolling": {
    html: html(
      `<main style="position:relative;height:100vh;overflow:hidden" onscroll="lastChild.style.top=scrollTop+'px'">${stack(tones(14))}${block(RED, 'position:absolute;top:0;right:0;width:15px;height:100vh')}</main>`,
    ),
    changes: true,
    columns: { 600: tones(14) },
    without: RED,
  },
  "buttons over a panel's scrollbar": {
    html: html(
      pane(tones(20), 'flex:none;width:600px;background:white') +
        block(PINK, 'position:absolute;left:540px;top:20px;width:58px;height:50px') +
        block(LIME, 'position:absolute;left:540px;bottom:10px;width:58px;height:50px'),
      `${ROW}::-webkit-scrollbar{width:15px}`,
    ),
    columns: {
      560: [[tone(0), 20], [PINK, 50], [tone(0), 30], ...tones(18, 100, 1), [tone(19), 40], [LIME, 50], [tone(19), 10]],
      595: [
        [WHITE, 20],
        [PINK, 50],
        [WHITE, 1870],
        [LIME, 50],
        [WHITE, 10],
      ],
    },
  },
  'all of a text area': {
    request: { target: { selector: 'textarea' }, fullPage: true },
    html: html(
      `<textarea style="width:300px;height:200px;border:0;padding:0;resize:none;font:10px/50px serif;background:${rgb(LIME)}">${'a\n'.repeat(9)}a</textarea>`,
    ),
    width: 300,
    columns: { 100: [[LIME, 500]] },
  },
  'a list that scrolls inside an article, and a code block that is a little too wide': {
    warnsOf: /scrolls inside section \[ref=\w+\]\./,
    html: html(
      `${pane(tones(9), 'height:300px')}<pre style="overflow:auto;height:200px;margin:0">${block(WHITE, 'width:110%;height:9px')}</pre>${gap(800)}`,
    ),
    columns: { 600: [...tones(3), [WHITE, 1000]] },
  },
  'a widget that adds whatever is scrolled to an offset of its own': {
    html: html(
      `<div id="box" style="height:100vh;overflow:hidden;position:relative"><div id="sheet" style="position:absolute;top:0;width:100%">${stack(tones(16))}</div></div>` +
        "<script>let offset=0;box.onscroll=()=>{if(!box.scrollTop)return;offset+=box.scrollTop;box.scrollTop=0;sheet.style.top=-offset+'px'}</script>",
    ),
    columns: { 600: tones(16) },
  },
  'an editor that has only the lines near its own offset': {
    warnsOf: /scrolls by a script of its own/,
    html: html(
      `<div style="height:100vh;overflow:hidden;position:relative"><div style="position:absolute;width:100%;height:1000000px"><div style="position:absolute;width:100%;height:9000px">${stack(tones(9))}</div></div></div>`,
    ),
    columns: { 600: tones(6) },
    anyHeight: true,
  },
};
