// The benchmark's pages. Each shows its state as flat colours, so that a picture proves that a step was done.
export type Colour = [red: number, green: number, blue: number];

/** Colours that stay apart in a JPEG. Near numbers never share one. */
export const colourOf = (n: number): Colour => [40 + ((n * 3) % 5) * 45, 40 + (n % 4) * 60, 40 + (n % 3) * 90];

const css = (n: number): string => `rgb(${colourOf(n)})`;

/** A box in the page's corner with the colour of a number: that of `?n=` at first, and then what `light` is given. */
const LAMP = `<div id="lamp" style="position:fixed;z-index:1;left:0;top:0;width:40px;height:40px"></div><script>
  const colours = ${JSON.stringify(Array.from({ length: 60 }, (_, n) => css(n)))};
  const query = new URLSearchParams(location.search);
  let lit;
  const light = (n) => (lamp.style.background = colours[(lit = n) % colours.length]);
  light(Number(query.get('n')));
</script>`;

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

/** A page of text that is `screens` viewports tall, each with its colour at the left. Like lights the next colour. */
export function article(screens: number): string {
  const sections = Array.from({ length: screens }, (_, i) => {
    const text = Array.from({ length: 6 }, (_, n) => `<p>${paragraph(i * 6 + n)}.</p>`).join('');
    return `<section id="part-${i + 1}" style="border-color:${css(i)}"><h2>Part ${i + 1}</h2>${text}</section>`;
  });
  return `<!doctype html><title>Article</title><style>
    body { margin: 0; font: 16px/1.5 sans-serif; color: #222 }
    section { box-sizing: border-box; height: 100vh; padding: 40px 60px 40px 0; border-left: 60px solid; overflow: hidden }
    header { position: fixed; inset: 0 0 auto; padding: 6px 60px; background: #eef }
    #bar { position: absolute; left: 0; bottom: 0; height: 3px; background: #36c }
  </style>${LAMP}<header><button id="like" onclick="light(lit + 1)">Like</button> <span id="where"></span><div id="bar"></div></header>
  ${sections.join('')}<script>${SCRIPT}</script>`;
}

/** For the article. It changes between any two calls. */
export const CLOCK = '<script>setInterval(() => (where.textContent = Date.now()), 900)</script>';

export const FIELDS = ['name', 'company', 'street', 'city', 'note'];

/** A form that is sent to its own address. The lamp shows the number that ends every field's text, or else 0. */
export const form = (): string => `<!doctype html><title>Form</title>
  <body style="margin:60px;font:16px/1.5 sans-serif">${LAMP}<h1>Delivery</h1><form>
  ${FIELDS.map((name) => `<p><label>${name} <input id="${name}" name="${name}" autocomplete="off"></label>`).join('')}
  <p><button id="send">Send</button></form><p>${paragraph(1)}<p>${paragraph(2)}<script>
    const numbers = new Set([...query.values()].map((text) => Number(text.split(' ')[1])));
    light(numbers.size === 1 ? [...numbers][0] : 0);
  </script>`;

/** A table with five elements to a row. A click in a row lights the row's number. */
export function table(rows: number): string {
  const row = (n: number): string => `<tr><td>${n}<td>${WORDS[n % WORDS.length]}<td>${n % 97}<td>Open order ${n}`;
  return `<!doctype html><title>Orders</title><body style="margin:0 60px;font:16px sans-serif">${LAMP}
    <table style="table-layout:fixed;width:900px" onclick="light(event.target.closest('tr').rowIndex + 1)">
    ${Array.from({ length: rows }, (_, i) => row(i + 1)).join('')}</table>`;
}

/** A square of `cells` by `cells` boxes of text, each `side` pixels wide, in the colour of its number. */
export function poster(cells: number, side: number): string {
  const cell = (n: number): string =>
    `<div style="height:${side}px;overflow:hidden;background:${css(n)}"><p style="margin:20px">${paragraph(n)}</div>`;
  return `<!doctype html><title>Poster</title>
    <body style="margin:0;font:16px/1.5 sans-serif;display:grid;grid-template-columns:repeat(${cells},${side}px)">
    ${Array.from({ length: cells * cells }, (_, n) => cell(n)).join('')}`;
}
