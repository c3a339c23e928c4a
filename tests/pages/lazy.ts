import { slowly } from '../rig/site.ts';
import { html, LIME, PINK, rgb, stack, swatch, tone, tones } from './stripes.ts';

const before = tones(19);
const after = tones(9, 100, 19);
const expected = { 500: [...before, [LIME, 200], ...after] };
const around = (middle, script = '', css = '') =>
  html(`${stack(before)}${middle}${stack(after)}<script>${script}</script>`, css);
const slot = '<div id="slot" style="height:200px"></div>';
const onSight = (code, options = '{}') =>
  `new IntersectionObserver(([seen],observer)=>{if(seen.isIntersecting){observer.disconnect();${code}}},${options}).observe(slot)`;
const paint = `slot.style.background='${rgb(LIME)}'`;
const picture = (site, width, height) => site.add(slowly(250, 'image/svg+xml', swatch(LIME, width, height)));

const ifInView = (code) => `const{top,bottom}=slot.getBoundingClientRect();if(top<innerHeight&&bottom>0){${code}}`;
/** As old pages do: the listener only sets a flag, and a timer that was there all along does the work. */
const polling = (code) =>
  `let due;onscroll=()=>due=true;setInterval(()=>{if(!due)return;due=false;${ifInView(code)}},250)`;

/** A list that has only the rows near the viewport, and draws them when `schedule` says. */
const virtual = (schedule, scroller = 'window', top = 'scrollY') =>
  `<div id="list" style="position:relative;height:3000px"></div><script>const tone=${tone};` +
  `const draw=()=>{const first=Math.floor(${top}/50);list.innerHTML=Array.from({length:Math.min(20,60-first)},(_,i)=>'<div style="position:absolute;width:100%;height:50px;top:'+(first+i)*50+'px;background:rgb('+tone(first+i)+')"></div>').join('')};` +
  `let timer;${scroller}.addEventListener('scroll',()=>{${schedule}});draw()</script>`;

export const lazy = {
  'a lazy image that has no size until it loads': {
    shrunkToo: true,
    inFrontToo: true,
    html: (site) =>
      html(
        `${stack(tones(50))}<img loading="lazy" style="display:block" src="${picture(site, 900, 200)}">${stack(after)}`,
      ),
    columns: { 500: [...tones(50), [LIME, 200], ...after] },
  },
  'a background image set on sight': {
    changes: true,
    html: (site) => around(slot, onSight(`slot.style.background='url(${picture(site)})'`)),
    columns: expected,
  },
  'content fetched on sight': {
    shrunkToo: true,
    changes: true,
    html: (site) =>
      around(
        slot,
        onSight(
          `fetch('${site.add(slowly(400, 'text/plain', rgb(LIME)))}').then(r=>r.text()).then(c=>slot.style.background=c)`,
        ),
      ),
    columns: expected,
  },
  'content shown a while after sight': {
    changes: true,
    html: around(slot, onSight(`setTimeout(()=>{${paint}},300)`)),
    columns: expected,
  },
  'a loader that waits for scrolling to stop': {
    changes: true,
    html: around(slot, `let timer;onscroll=()=>{clearTimeout(timer);timer=setTimeout(()=>{${ifInView(paint)}},150)}`),
    columns: expected,
  },
  'content shown most of a second after sight': {
    changes: true,
    html: around(slot, onSight(`setTimeout(()=>{${paint}},900)`)),
    columns: expected,
  },
  'a loader that kept setTimeout in a variable': {
    changes: true,
    html: around(slot, `const later=setTimeout;${onSight(`later(()=>{${paint}},200)`)}`),
    columns: expected,
  },
  'a loader that counts animation frames': {
    changes: true,
    html: around(
      slot,
      onSight(
        `const began=Date.now();(function wait(){if(Date.now()-began<200)requestAnimationFrame(wait);else ${paint}})()`,
      ),
    ),
    columns: expected,
  },
  'a loader that waits for an idle moment': {
    changes: true,
    html: around(slot, onSight(`requestIdleCallback(()=>{${paint}},{timeout:200})`)),
    columns: expected,
  },
  'content that a worker makes on sight': {
    changes: true,
    html: (site) =>
      around(
        slot,
        `const worker=new Worker('${site.add(slowly(0, 'text/javascript', 'onmessage=()=>setTimeout(postMessage,50,0)'))}');worker.onmessage=()=>${paint};${onSight('worker.postMessage(0)')}`,
      ),
    columns: expected,
  },
  'an image whose loader polls': {
    changes: true,
    html: (site) =>
      around(
        `<img id="slot" data-src="${picture(site)}" style="display:block;width:100%;height:200px">`,
        polling('slot.src||=slot.dataset.src'),
      ),
    columns: expected,
  },
  'an invisible section whose revealer polls': {
    changes: true,
    html: around(slot, polling("slot.style.visibility='visible'"), `#slot{visibility:hidden;background:${rgb(LIME)}}`),
    columns: expected,
  },
  'a lazy frame from another site': {
    html: (site) =>
      html(
        `${stack(tones(60))}<iframe loading="lazy" style="display:block;border:0;width:100%;height:200px" src="${site.add(slowly(250, 'text/html', `<body style="background:${rgb(LIME)}">`), site.other)}"></iframe>${stack(after)}`,
      ),
    columns: { 500: [...tones(60), [LIME, 200], ...after] },
  },
  'a canvas drawn on sight, in an animation frame': {
    shrunkToo: true,
    html: around(
      '<canvas id="slot" style="display:block;width:100%;height:200px"></canvas>',
      onSight(
        `requestAnimationFrame(()=>{const c=slot.getContext('2d');c.fillStyle='${rgb(LIME)}';c.fillRect(0,0,999,999)})`,
      ),
    ),
    columns: expected,
  },
  'sections that fade in only well inside the viewport, and out again': {
    shrunkToo: true,
    inFrontToo: true,
    changes: true,
    html: html(
      `${stack([[PINK, 200]])}${stack(tones(20, 130))}${stack([[PINK, 200]])}<script>const observer=new IntersectionObserver(all=>all.forEach(e=>{if(e.isIntersecting)e.target.classList.add('in');else if(e.boundingClientRect.top>0)e.target.classList.remove('in')}),{rootMargin:'0px 0px -15% 0px',threshold:0.5});` +
        "[...document.querySelectorAll('div')].slice(1,-1).forEach(e=>{e.className='fade';observer.observe(e)})</script>",
      '.fade{opacity:0;transition:opacity .6s .1s}.in{opacity:1}',
    ),
    columns: { 500: [[PINK, 200], ...tones(20, 130), [PINK, 200]] },
  },
  'sections that are laid out only near the viewport': {
    html: html(
      Array.from(
        { length: 8 },
        (_, i) =>
          `<section style="content-visibility:auto;contain-intrinsic-size:auto 150px">${stack(tones(6, 100, i * 6))}</section>`,
      ).join(''),
    ),
    columns: { 500: tones(48) },
  },
  'a virtual list drawn in an animation frame': {
    shrunkToo: true,
    changes: true,
    html: html(virtual('requestAnimationFrame(draw)')),
    columns: { 500: tones(60, 50) },
  },
  'a virtual list in a panel, drawn after a pause': {
    changes: true,
    html: html(
      `<main id="panel" style="height:100vh;overflow:auto">${virtual('clearTimeout(timer);timer=setTimeout(draw,100)', 'panel', 'panel.scrollTop')}</main>`,
    ),
    columns: { 500: tones(60, 50) },
  },
  'a list that recycles its rows': {
    changes: true,
    html: html(
      `<div id="list" style="position:relative;height:3000px;overflow:hidden">${'<div style="position:absolute;width:100%;height:50px"></div>'.repeat(20)}</div><script>const tone=${tone};` +
        "(onscroll=()=>[...list.children].forEach((row,i)=>{const n=Math.floor(scrollY/50)+i;row.style.top=n*50+'px';row.style.background='rgb('+tone(n)+')'}))()</script>",
    ),
    columns: { 500: tones(60, 50) },
  },
  'a canvas that sticks and is redrawn for each position': {
    html: html(
      `<div style="height:3000px"><canvas id="view" width="1200" height="700" style="display:block;position:sticky;top:0;width:100%;height:100vh"></canvas></div><script>const tone=${tone};` +
        "(onscroll=()=>{const c=view.getContext('2d');c.reset();c.scale(1,700/innerHeight);for(let n=0;n<30;n++){c.fillStyle='rgb('+tone(n)+')';c.fillRect(0,n*100-scrollY,1200,100)}})()</script>",
    ),
    columns: { 500: tones(30) },
    margin: 3,
  },
  'a feed that loads twice more and ends': {
    changes: true,
    html: html(
      `<div id="feed">${stack(tones(12))}</div><div id="end"></div><script>const more=['${stack(tones(12, 100, 12))}','${stack(tones(12, 100, 24))}'];new IntersectionObserver(([seen])=>seen.isIntersecting&&more.length&&setTimeout(()=>feed.insertAdjacentHTML('beforeend',more.shift()),100),{rootMargin:'50px'}).observe(end)</script>`,
    ),
    columns: { 500: tones(36) },
  },
  'a page with a spinner, a clock and a poll that never end': {
    changes: true,
    html: (site) =>
      html(
        `${stack(tones(24))}<p id="clock" style="position:absolute;top:900px;margin:0;animation:spin 1s infinite"></p><script>(function tick(){clock.textContent=Date.now();requestAnimationFrame(tick)})();addEventListener('scroll',()=>fetch('${site.add(() => {})}'),{once:true})</script>`,
        '@keyframes spin{to{rotate:1turn}}',
      ),
    columns: { 500: tones(24) },
    warns: true,
  },
};
