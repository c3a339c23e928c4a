// Pages that look different at each scroll position.
import assert from 'node:assert/strict';
import { BLUE, html, LIME, PINK, rgb, rowsOf, stack, tone, tones, WHITE } from './stripes.ts';

const TWO_COLOURS = `linear-gradient(${rgb(PINK)} 100px,${rgb(LIME)} 100px)`;
const narrow = `<div style="width:400px">${stack(tones(17))}</div>`;
const oneBackground = {
  200: tones(17),
  800: [
    [PINK, 100],
    [LIME, 1600],
  ],
};

/** A block of one colour with some text in its corner. */
const block = (index, css) => `<p style="margin:0px;${css};background:${rgb(tone(index))}">Block ${index}</p>`;
const several = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const eachOnce = (count, height) => tones(count, height).map((stripe) => [500, ...stripe]);
const forEachBlock = (code) => `document.querySelectorAll('p').forEach((block,index)=>{${code}})`;
const onWhile = (test, options) =>
  `<script>const observer=new IntersectionObserver(all=>all.forEach(seen=>seen.target.classList.toggle('on',${test})),${options});${forEachBlock('observer.observe(block)')}</script>`;
const FADES = 'p{opacity:0;translate:0 50px;transition:.3s}.on{opacity:1;translate:none}';
const whileInView = onWhile('seen.intersectionRatio>=0.3', '{threshold:0.3}');

/** Three panels that slide sideways while their section stays on screen for 1,500 px. `pin` gets how far that has come. */
const sideways = (pin, css = '') => ({
  changes: true,
  html: html(
    `${stack([[BLUE, 500]])}<div style="height:2200px"><section id="stage" style="width:100%;overflow:hidden;${css}"><div id="track" style="display:flex;width:300%">${several(3, (i) => block(i, 'flex:1;height:700px'))}</div></section></div>${stack([[LIME, 900]])}` +
      `<script>onscroll=()=>{const done=Math.min(Math.max(scrollY-500,0),1500);track.style.transform='translateX('+-done/22.5+'%)';${pin}}</script>`,
  ),
  columns: Object.fromEntries(
    [100, 900].map((x) => [
      x,
      [
        [BLUE, 500],
        [tone(0), 700],
        [WHITE, 1500],
        [LIME, 900],
      ],
    ]),
  ),
  warnsOf: /stays on screen and changes/,
});

export const scrollEffects = {
  'blocks below the first screen that a script shifts by their place in the window': {
    changes: true,
    html: html(
      `${several(4, (i) => `<section style="padding:110px 0">${block(i, 'height:420px')}</section>`)}<script>onscroll=()=>${forEachBlock("const{top,bottom}=block.parentNode.getBoundingClientRect();if(top<innerHeight&&bottom>0)block.style.transform='translateY('+Math.round((top+bottom-innerHeight)/20)+'px)'")}</script>`,
      'body{padding-top:100vh}',
    ),
    once: eachOnce(4, 420),
  },
  'absolutely placed cards that get a class on sight': {
    changes: true,
    html: html(
      several(3, (i) => `<section>${block(i, 'position:absolute;top:250px;width:600px;height:300px')}</section>`) +
        onWhile('seen.isIntersecting', '{}'),
      'section{position:relative;height:700px}p{opacity:0}.on{opacity:1}',
    ),
    once: eachOnce(3, 300),
  },
  'text that a script moves faster and more slowly than the page': {
    changes: true,
    html: html(
      `${[
        [200, 1000],
        [300, 200],
        [1000, 200],
        [700, 200],
      ]
        .map(([top, height], i) =>
          block(i, `position:absolute;left:${i * 200}px;top:${top}px;width:200px;height:${height}px`),
        )
        .join(
          '',
        )}<script>onscroll=()=>${forEachBlock("block.style.transform='translateY('+Math.round(scrollY*[0.2,0.7,-0.5,-0.3][index])+'px)'")}</script>`,
      'body{height:2400px}',
    ),
    once: [1000, 200, 200, 200].map((height, i) => [i * 200 + 150, tone(i), height]),
  },
  'cards that show only while a third of them is in view': {
    changes: true,
    html: html(
      several(4, (i) => block(i, 'height:420px;margin-bottom:285px')) + whileInView,
      `body{padding-top:calc(100vh + 190px)}${FADES}`,
    ),
    once: eachOnce(4, 420),
  },
  'a card that fades in after a delay, while a script slides it in by its own clock': {
    changes: true,
    html: html(
      `${stack(tones(12))}<p id="card" style="margin:0;height:200px;opacity:0;translate:0 50px;background:${rgb(PINK)}">Card</p>${stack([[WHITE, 2000]])}` +
        `<script>const observer=new IntersectionObserver(([seen])=>{if(!seen.isIntersecting)return;observer.disconnect();
        card.animate({opacity:[0,1]},{delay:1200,duration:1,fill:'both'});const due=performance.now()+1200;
        const step=()=>performance.now()<due-100?requestAnimationFrame(step):card.style.translate='none';step()});observer.observe(card)</script>`,
    ),
    columns: { 500: [...tones(12), [PINK, 200], [WHITE, 2000]] },
  },
  'such cards that are taller than the window': {
    changes: true,
    html: html(
      several(2, (i) => block(i, 'height:1000px;margin-bottom:60px')) + whileInView,
      `body{padding-top:80vh}${FADES}p{translate:none}`,
    ),
    once: eachOnce(2, 1000),
  },
  'steps that are marked while they are in the middle of the window': {
    changes: true,
    html: html(
      several(4, (i) => block(i, `height:620px;margin-bottom:30px;--own:${rgb(tone(i))}`)) +
        onWhile('seen.isIntersecting', "{rootMargin:'-50% 0px'}"),
      // Each step has its own colour in one half, and the mark swaps the halves.
      'body{padding:50vh 0}p{box-shadow:inset -480px 0 white}.on{background:white!important;box-shadow:inset -480px 0 var(--own)}',
    ),
    check(image) {
      const rows = tones(4).map(([colour]) => Math.max(rowsOf(image, 300, colour), rowsOf(image, 700, colour)));
      assert.deepEqual(rows, [620, 620, 620, 620]);
    },
  },
  'a page whose colour depends on the scroll position': {
    changes: true,
    html: html(
      `<script>onscroll=()=>document.body.style.background=scrollY>300?'${rgb(LIME)}':''</script>`,
      'body{height:2000px}',
    ),
    warnsOf: /changes its look/,
  },
  'a sideways section that a script fixes for a while': sideways(
    "const held=done>0&&done<1500;Object.assign(stage.style,{position:held?'fixed':'',top:0,transform:'translateY('+(held?0:done)+'px)'})",
    'height:100vh',
  ),
  'a sideways section that a script moves along': sideways("stage.style.transform='translateY('+done+'px)'"),
  'a sideways section that sticks': sideways('', 'position:sticky;top:0'),
  'fixed slides that take turns': {
    changes: true,
    html: html(
      `${several(2, (i) => block(i, 'position:fixed;inset:0'))}<script>(onscroll=()=>${forEachBlock('block.hidden=index!=scrollY>600')})()</script>`,
      'body{height:2000px}',
    ),
    warnsOf: /stays on screen and changes/,
  },
  'sections that are fixed, and that a script moves as if they scrolled': {
    changes: true,
    html: html(
      `${several(4, (i) => block(i, `position:fixed;top:${i * 550}px;width:100%;height:550px`))}<script>onscroll=()=>${forEachBlock("block.style.transform='translateY('+-scrollY+'px)'")}</script>`,
      'body{height:2200px}',
    ),
    columns: { 500: tones(4, 550) },
  },
  'an element under a box that a script keeps on screen': {
    changes: true,
    request: { target: { selector: '#it' } },
    html: html(
      `<div id="it" style="margin:1500px 0;width:300px">${stack(tones(12))}</div><p id="bar" style="position:absolute;top:0;margin:0;width:600px;height:300px;background:red"></p><script>onscroll=()=>bar.style.top=scrollY+'px'</script>`,
    ),
    width: 300,
    columns: { 150: tones(12) },
  },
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
