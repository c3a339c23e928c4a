// Each case: `html`, the `columns` of stripes that its picture must have, and colours that must show for `once` rows.
import { html, LIME, PINK, rgb, stack, tones, WHITE } from './stripes.ts';

const body = tones(24);
const bar = (css, colour = PINK) => `<div id="bar" style="${css};background:${rgb(colour)}"></div>`;
const topBar = 'position:fixed;top:0;left:0;right:0;height:100px';
const under = (height) => [[PINK, height], ...body.slice(height / 100)];

export const pinned = {
  'a fixed header and a footer': {
    shrunkToo: true,
    inFrontToo: true,
    html: html(bar(topBar) + bar('position:fixed;bottom:0;left:0;right:0;height:100px', LIME) + stack(body)),
    columns: { 500: [...under(100).slice(0, -1), [LIME, 100]] },
  },
  'a footer when the last tile is a sliver': {
    html: html(
      `${bar('position:fixed;bottom:0;left:0;right:0;height:100px', LIME)}<div style="height:calc(200vh + 20px)"></div>`,
    ),
    once: [[500, LIME, 100]],
  },
  'a header with !important styles': {
    html: html(bar(topBar) + stack(body), '#bar{opacity:1!important;visibility:visible!important;transition:all 1s}'),
    columns: { 500: under(100) },
  },
  'a header in a closed shadow root': {
    html: html(
      `<site-bar></site-bar>${stack(body)}<script>document.querySelector('site-bar').attachShadow({mode:'closed'}).innerHTML='${bar(topBar)}'</script>`,
    ),
    columns: { 500: under(100) },
  },
  'a header that is a pseudo-element': {
    html: html(stack(body), `body::before{content:"";${topBar};z-index:5;background:${rgb(PINK)}}`),
    columns: { 500: under(100) },
  },
  'a header that turns fixed on scrolling and leaves the flow': {
    changes: true,
    html: html(
      `${bar('height:100px')}${stack(body)}<script>onscroll=()=>bar.className=scrollY>150?'on':''</script>`,
      `.on{${topBar}}html{overflow-anchor:none}`,
    ),
    columns: { 500: [[PINK, 100], ...body] },
  },
  'a box that a script keeps on screen': {
    shrunkToo: true,
    changes: true,
    html: html(
      `${bar('position:absolute;top:0px;width:600px;height:100px')}${stack(body)}<script>onscroll=()=>bar.style.top=scrollY+'px'</script>`,
    ),
    columns: { 500: under(100) },
  },
  'a footer that a script keeps on screen': {
    changes: true,
    html: html(
      `${bar('position:absolute;width:600px;height:100px')}${stack(body)}<script>(onresize=onscroll=()=>bar.style.top=scrollY+innerHeight-100+'px')()</script>`,
    ),
    columns: { 500: [...body.slice(0, -1), [PINK, 100]] },
  },
  'a box that a script keeps on screen through a custom property': {
    changes: true,
    html: html(
      `${bar('position:absolute;top:var(--y,0);width:600px;height:100px')}${stack(body)}<script>onscroll=()=>document.documentElement.style.setProperty('--y',scrollY+'px')</script>`,
    ),
    columns: { 500: under(100) },
  },
  'sticky headings and a sticky footer': {
    html: html(
      `${stack(tones(9))}${bar('position:sticky;top:0!important;height:50px')}${stack(tones(12, 100, 9))}${bar('position:sticky;bottom:0;height:70px', LIME)}`,
    ),
    columns: { 500: [...tones(9), [PINK, 50], ...tones(12, 100, 9), [LIME, 70]] },
  },
  'a sticky sidebar that is pushed below a header': {
    html: html(
      `<div style="display:flex;align-items:start">${bar('position:sticky;top:80px;width:200px;height:300px')}<div style="flex:1">${stack(body)}</div></div>`,
    ),
    columns: {
      100: [
        [WHITE, 80],
        [PINK, 300],
        [WHITE, 2020],
      ],
      500: body,
    },
  },
  'a modal dialog and a popover': {
    html: html(
      `<dialog id="modal"></dialog>${stack(body)}<script>modal.showModal()</script>`,
      `dialog{inset:100px auto auto 0;margin:0;padding:0;border:0;outline:0;width:300px;height:200px;background:${rgb(PINK)}}::backdrop{background:transparent}`,
    ),
    once: [[100, PINK, 200]],
    lastRows: body.slice(10),
  },
  'a fixed sidebar beside content that needs a second look': {
    html: html(
      `${bar('position:fixed;top:0;bottom:0;width:200px')}<div style="margin-left:200px">${stack(tones(6))}<canvas style="display:block;width:600px;height:400px"></canvas>${stack(body)}</div>`,
    ),
    columns: { 100: [[PINK, 3400]], 500: [...tones(6), [WHITE, 400], ...body] },
  },
  'a fixed backdrop, which stays': {
    html: html(`${bar('position:fixed;inset:0;z-index:-1', LIME)}<div style="width:400px">${stack(body)}</div>`),
    columns: { 200: body, 800: [[LIME, 2400]] },
  },
  'a fixed backdrop under positioned content': {
    html: html(
      `${bar('position:fixed;inset:0;pointer-events:none', LIME)}<div style="position:relative;width:700px">${stack(body)}</div>`,
    ),
    columns: { 200: body, 800: [[LIME, 2400]] },
  },
  'a fixed element that a transform makes scroll': {
    html: html(
      `${stack(tones(12))}<div style="transform:translateX(0);height:100px">${bar('position:fixed;inset:0')}</div>${stack(tones(9, 100, 12))}`,
    ),
    columns: { 500: [...tones(12), [PINK, 100], ...tones(9, 100, 12)] },
  },
  'a page that slides inside a fixed wrapper': {
    changes: true,
    html: html(
      `<div style="position:fixed;inset:0;overflow:hidden"><div id="all">${stack(body)}</div></div><script>onscroll=()=>all.style.transform='translateY('+-scrollY+'px)'</script>`,
      'body{height:2400px}',
    ),
    columns: { 500: body },
  },
};
