const WORDS =
  'the of and a to in is that for it as with was on be by at this from river morning harbour engine letter garden window careful distant measure return between against season picture journey'.split(
    ' ',
  );

const paragraph = (seed: number): string =>
  Array.from({ length: 130 }, (_, i) => WORDS[(seed * 31 + i * i * 7 + i * (seed + 3)) % WORDS.length]).join(' ');

/** What pages ordinarily do: a reading-progress bar, a contents list that follows the reader, and a clock. */
const SCRIPT = `
  let queued = false;
  addEventListener('scroll', () => {
    if (queued) return;
    queued = true;
    requestAnimationFrame(() => {
      queued = false;
      bar.style.width = (100 * scrollY) / (document.documentElement.scrollHeight - innerHeight) + '%';
    });
  }, { passive: true });
  const seen = new Set();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) { seen.add(target); where.textContent = target.id; }
  }, { threshold: 0.5 });
  document.querySelectorAll('section').forEach((section) => observer.observe(section));
  let seconds = 0;
  setInterval(() => seconds++, 1000);`;

/** A page of text that is `screens` viewports tall. */
export function article(screens: number): string {
  const sections = Array.from({ length: screens }, (_, i) => {
    const text = Array.from({ length: 6 }, (_, n) => `<p>${paragraph(i * 6 + n)}.</p>`).join('');
    return `<section id="part-${i + 1}"><h2>Part ${i + 1}</h2>${text}</section>`;
  });
  return `<!doctype html><title>Article</title><style>
    body { margin: 0; font: 16px/1.5 sans-serif; color: #222 }
    section { box-sizing: border-box; height: 100vh; padding: 40px 60px; overflow: hidden }
    header { position: fixed; inset: 0 0 auto; padding: 6px 60px; background: #eef }
    #bar { position: absolute; left: 0; bottom: 0; height: 3px; background: #36c }
  </style><header><button id="like">Like</button> <span id="where"></span><div id="bar"></div></header>
  ${sections.join('')}<script>${SCRIPT}</script>`;
}
