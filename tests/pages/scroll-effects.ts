// Pages that look different at each scroll position.
import { BLUE, html, LIME, PINK, rgb, stack, tone, tones, WHITE } from './stripes.ts';

const TWO_COLOURS = `linear-gradient(${rgb(PINK)} 100px,${rgb(LIME)} 100px)`;
const narrow = `<div style="width:400px">${stack(tones(17))}</div>`;
const oneBackground = {
  200: tones(17),
  800: [
    [PINK, 100],
    [LIME, 1600],
  ],
};

export const scrollEffects = {
  'a fixed background on a root that is one window high': {
    html: html(narrow, `html,body{height:100%}body{background:${TWO_COLOURS} fixed}`),
    columns: oneBackground,
  },
  'a fixed layer behind the content': {
    html: html(narrow, `body::before{content:"";position:fixed;inset:0;z-index:-1;background:${TWO_COLOURS}}`),
    columns: oneBackground,
  },
  'cards that a view timeline fades in and out, under a progress bar': {
    html: html(
      `<p></p>${stack(tones(9, 200))}`,
      '@keyframes pass{0%,100%{opacity:0}35%,65%{opacity:1}}@keyframes grow{from{width:0}}p{position:absolute;margin:0;top:1000px;width:100%;height:0}' +
        '@supports (animation-timeline:view()){div:nth-of-type(n+3){animation:pass linear both;animation-timeline:view()}p{height:20px;background:red;animation:grow steps(1) both;animation-timeline:scroll()}}',
    ),
    columns: { 600: tones(9, 200) },
  },
  'a picture that a script moves more slowly than the page': {
    changes: true,
    html: html(
      `${stack([[BLUE, 500]])}<section style="height:600px;overflow:hidden"><div id="layer" style="height:900px;background:linear-gradient(${rgb(PINK)} 450px,${rgb(LIME)} 450px)"></div></section>${stack([[BLUE, 300]])}` +
        "<script>onscroll=()=>layer.style.transform='translateY('+-scrollY/3+'px)'</script>",
    ),
    columns: {
      600: [
        [BLUE, 500],
        [PINK, 450],
        [LIME, 150],
        [BLUE, 300],
      ],
    },
  },
  'margins in sections that are laid out only near the viewport': {
    html: html(
      [0, 1, 2].map((i) => `<section>${stack(tones(1, 400, i))}</section>`).join(''),
      'html{overflow-y:scroll}section{content-visibility:auto;contain-intrinsic-size:auto 100px}div{margin:30px 0}',
    ),
    columns: {
      600: [0, 1, 2].flatMap((i) => [
        [WHITE, 30],
        [tone(i), 400],
        [WHITE, 30],
      ]),
    },
  },
};
