// Pages that are not finished when they have loaded. Each is LIME at (500, 100) once it is.
import { slowly } from '../rig/site.ts';
import { html, LIME, rgb } from './stripes.ts';

const slot = '<div id="slot" style="height:200px;background:red"></div>';
const paint = `slot.style.background='${rgb(LIME)}'`;
const answerAfter = (site, ms) => site.add(slowly(ms, 'text/plain', 'data'));

export const CANVAS = '<canvas id="chart" width="510" height="200" style="display:block;background:red"></canvas>';

/** As chart libraries draw: by the clock, with the browser's own `requestAnimationFrame` kept in a variable. */
export const GROW = `const frame=requestAnimationFrame.bind(window),pen=chart.getContext('2d');
  function grow(began=performance.now()){const share=Math.min(1,(performance.now()-began)/900);pen.fillStyle='${rgb(LIME)}';pen.fillRect(0,0,510*share,200);if(share<1)frame(()=>grow(began))}`;

export const SPINNER =
  '<style>@keyframes turn{to{rotate:1turn}}</style><div style="width:30px;height:30px;border:4px dotted;border-radius:50%;animation:turn 1s linear infinite"></div>';

/** So Chart.js 2 draws. At the one frame a second of a hidden Firefox tab, it would take a minute. */
const COUNTING_CHART =
  html(`${CANVAS}<script>const frame=requestAnimationFrame.bind(window),pen=chart.getContext('2d');pen.fillStyle='${rgb(LIME)}';
  (function draw(step){pen.fillRect(0,0,step*8.5,200);if(step<60)frame(()=>draw(step+1))})(1)</script>`);

export const late = {
  'two requests in a row, and then a chart that grows': (site) =>
    html(
      `${CANVAS}<script>${GROW};fetch('${answerAfter(site, 500)}').then(()=>fetch('${answerAfter(site, 400)}')).then(()=>grow())</script>`,
    ),
  'a chart that stood empty during a slow request, and draws nothing in its first frames': (site) =>
    html(
      `${CANVAS}<script>${GROW};const pause=(left)=>left?requestAnimationFrame(()=>pause(left-1)):grow();
      fetch('${answerAfter(site, 1200)}').then(()=>pause(10))</script>`,
    ),
  'a chart that counts its frames': () => COUNTING_CHART,
  'such a chart in a page whose first element comes well after its headers': () => (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).write(' '.repeat(2000));
    setTimeout(() => response.end(COUNTING_CHART), 600);
  },
  'a chain of short timers after the load': () =>
    html(`${slot}<script>const step=(n)=>n?setTimeout(step,120,n-1):${paint};onload=()=>step(2)</script>`),
  // jQuery runs its ready handlers so. At the one timer a second of a hidden Firefox tab, they would outlast the wait.
  'eight timers with no delay, each set by the one before': () =>
    html(`${slot}<script>const step=(n)=>n?setTimeout(step,0,n-1):${paint};onload=()=>step(8)</script>`),
  'a frame that says it is busy until a timer ends': (site) =>
    html(
      `<iframe style="border:0;width:100%" src="${site.add(html(`${slot}<script>slot.ariaBusy=true;setTimeout(()=>{slot.ariaBusy=false;${paint}},1200)</script>`))}"></iframe>`,
    ),
};
