// Pages for libraries that move things as the page scrolls or loads. Their packages ship no demo, so each page is
// written here as the library's manual says. Every line of text is different, so that a lost one can be named.

const PLACES =
  'Amsterdam Barcelona Copenhagen Dublin Edinburgh Florence Geneva Hamburg Istanbul Krakow London Madrid'.split(' ');
const SIGHTS = 'canals markets gardens bridges castles museums harbours towers bazaars squares parks palaces'.split(
  ' ',
);
const COLOURS = ['#dbeafe', '#fde68a', '#dcfce7', '#fce7f3'];

const STYLE = `<style>
  body { font: 24px/36px sans-serif; color: #111 }
  h1 { font-size: 64px; line-height: 80px }
  nav { position: fixed; inset: 0 0 auto; z-index: 9; padding: 12px 40px; background: #e5e7eb }
  header { height: 100vh; display: grid; place-content: center; background: #f5f5f4 }
  section { padding: 70px 80px }
  article { padding: 20px 40px; border: 2px solid #555; border-radius: 16px; box-sizing: border-box }
  footer { padding: 120px 80px; background: #e5e7eb }
</style>`;

const card = (index: number, attributes = '', css = ''): string =>
  `<article ${attributes} style="background:${COLOURS[index % 4]};${css}"><h2>${PLACES[index]}</h2>
  ${['Morning', 'Afternoon', 'Evening'].map((time) => `<p>${time} among the ${SIGHTS[index]}</p>`).join('')}</article>`;

const locomotive = `${STYLE}<link rel="stylesheet" href="/npm/locomotive-scroll/bundled/locomotive-scroll.css">
  <style>
    section { display: grid; grid-template-columns: 1fr 1fr; gap: 60px; padding-block: 150px }
    [data-scroll-class] { opacity: 0; translate: 0 60px; transition: .6s }
    [data-scroll-class].shown { opacity: 1; translate: none }
  </style>
  <nav>Journeys</nav><header><h1 data-scroll data-scroll-speed="-0.3">Twelve cities by train</h1></header>
  ${[0.1, -0.1, 0.2, -0.2, 0.3, 0.05]
    .map(
      (speed, row) =>
        `<section>${card(2 * row, `data-scroll data-scroll-speed="${speed}"`)}
        ${card(2 * row + 1, 'data-scroll data-scroll-class="shown" data-scroll-repeat data-scroll-offset="15%,15%"')}</section>`,
    )
    .join('')}
  <footer>Timetables change</footer>
  <script src="/npm/locomotive-scroll/bundled/locomotive-scroll.min.js"></script><script>new LocomotiveScroll()</script>`;

const framer = `${STYLE}<div id="app"></div>
  <script src="/npm/react/umd/react.production.min.js"></script>
  <script src="/npm/react-dom/umd/react-dom.production.min.js"></script>
  <script src="/npm/framer-motion/dist/framer-motion.js"></script>
  <script>
    const { motion, useScroll, useTransform } = Motion;
    const h = React.createElement;
    const cards = ${JSON.stringify(PLACES.map((_, index) => card(index)))};
    const card = (index) => h('div', { dangerouslySetInnerHTML: { __html: cards[index] } });
    const variants = { out: { opacity: 0, y: 50 }, in: { opacity: 1, y: 0, transition: { duration: 0.5 } } };
    const inView = (viewport) => ({ initial: 'out', whileInView: 'in', viewport });
    const Reveal = (index, viewport) => h('section', null, h(motion.div, { variants, ...inView(viewport) }, card(index)));
    function Parallax({ index }) {
      const target = React.useRef(null);
      const { scrollYProgress } = useScroll({ target, offset: ['start end', 'end start'] });
      const y = useTransform(scrollYProgress, [0, 1], [70, -70]);
      return h('section', { ref: target }, h(motion.div, { style: { y } }, card(index)));
    }
    function App() {
      const { scrollY, scrollYProgress } = useScroll();
      const style = { y: useTransform(scrollY, [0, 800], [0, 400]), opacity: useTransform(scrollY, [0, 900], [1, 0.3]) };
      const bar = { scaleX: scrollYProgress, originX: 0, position: 'fixed', inset: '0 0 auto', height: 6, background: 'red', zIndex: 10 };
      const staggered = { variants: { in: { transition: { staggerChildren: 0.15 } } }, ...inView({ amount: 0.3 }) };
      return h('main', null,
        h('nav', null, 'Journeys'), h(motion.div, { style: bar }),
        h('header', null, h(motion.h1, { style }, 'Twelve cities by train')),
        ...[0, 1, 2].map((index) => Reveal(index, { amount: 0.3 })),
        ...[3, 4].map((index) => h(Parallax, { index })),
        h(motion.section, { ...staggered, style: { display: 'grid', gap: 30 } },
          ...[5, 6, 7].map((index) => h(motion.div, { variants }, card(index)))),
        ...[8, 9].map((index) => Reveal(index, { amount: 0.5, once: true })),
        ...[10, 11].map((index) => Reveal(index, { amount: 0.3 })),
        h('footer', null, 'Timetables change'));
    }
    ReactDOM.createRoot(document.getElementById('app')).render(h(App));
  </script>`;

const gsap = `${STYLE}<nav>Journeys</nav><header><h1>Twelve cities by train</h1></header>
  <section>${card(0, 'class="rises"')}</section>
  <div id="stage" style="overflow:hidden"><div id="track" style="display:flex;width:300%;height:100vh">
    ${[1, 2, 3].map((index) => card(index, '', 'flex:1')).join('')}</div></div>
  ${[4, 5, 6].map((index) => `<section>${card(index, 'class="rises"')}</section>`).join('')}
  <footer>Timetables change</footer>
  <script src="/npm/gsap/dist/gsap.min.js"></script><script src="/npm/gsap/dist/ScrollTrigger.min.js"></script>
  <script>
    gsap.to('#track', { xPercent: -200 / 3, ease: 'none', scrollTrigger: { trigger: '#stage', pin: true, scrub: true, end: '+=1500' } });
    for (const trigger of document.querySelectorAll('.rises'))
      gsap.from(trigger, { y: 60, opacity: 0, scrollTrigger: { trigger, start: 'top 80%', toggleActions: 'play none none reverse' } });
  </script>`;

const scrollsmoother = `${STYLE}<nav>Journeys</nav><div id="smooth-wrapper"><div id="smooth-content">
  <header><h1>Twelve cities by train</h1></header>
  ${PLACES.map((_, index) => `<section>${card(index)}</section>`).join('')}
  <footer>Timetables change</footer></div></div>
  ${['gsap', 'ScrollTrigger', 'ScrollSmoother'].map((name) => `<script src="/npm/gsap/dist/${name}.min.js"></script>`).join('')}
  <script>ScrollSmoother.create({ smooth: 1.5 })</script>`;

const apexcharts = `<nav style="position:sticky;top:0;z-index:20;padding:16px;background:#e5e7eb;font:24px sans-serif">Visitors</nav>
  <main style="display:grid;grid-template-columns:1fr 1fr;gap:24px;padding:24px"></main>
  <script src="/npm/apexcharts/dist/apexcharts.min.js"></script>
  <script>
    const days = ['Monday', 'Tuesday', 'Thursday', 'Friday', 'Sunday'];
    ['bar', 'line', 'area', 'donut', 'radar', 'bar', 'pie', 'scatter', 'heatmap', 'bar'].forEach((type, index) => {
      const data = days.map((_, day) => 20 + ((day * 37 + index * 11) % 60));
      const isRound = type === 'donut' || type === 'pie';
      new ApexCharts(document.querySelector('main').appendChild(document.createElement('div')), {
        chart: { type, height: 360, foreColor: '#111', toolbar: { show: false } },
        title: { text: ${JSON.stringify(PLACES)}[index], style: { fontSize: '22px' } },
        series: isRound ? data : [{ name: 'All', data }], labels: days, legend: { fontSize: '16px' },
        xaxis: { type: 'category', labels: { style: { fontSize: '16px', colors: days.map(() => '#111') } } },
      }).render();
    });
  </script>`;

export const MOVING_DEMOS: Record<string, string> = { locomotive, framer, gsap, scrollsmoother, apexcharts };
