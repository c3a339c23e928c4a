import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

describe.each(BROWSERS)('an inspection in %s', (name) => {
  const { open } = usePage(name, { inspecting: 'content/inspect/calls.ts', refs: 'content/dom/refs.ts' });
  const inspect = (page, element, properties) =>
    page.evaluate(
      `inspecting.inspectCalls.inspect({ ref: refs.refOf(${element}), properties: ${JSON.stringify(properties)}, copies: {} })`,
    );
  /** The selector of the rule that wins each property. */
  const winners = ({ styles }) =>
    Object.fromEntries(
      styles
        .filter(({ overridden }) => !overridden)
        .flatMap(({ selector, properties }) => Object.keys(properties).map((one) => [one, selector])),
    );
  /** Its problems without refs, and with "file" for each rule's place. */
  const problemsOf = async (page, element) =>
    (await inspect(page, element)).problems
      .map((parts) => parts.map((part) => (typeof part === 'number' ? 'file' : part)).join(''))
      .join('\n')
      .replace(/ \[ref=\w+\]/g, '');

  test('the rule that wins is the one that the cascade picks, and the page is left as it was', async () => {
    const page = await open(`<!doctype html><style>
      @layer low, high;
      @layer high { p { top: 1px; left: 1px !important } }
      @layer low { #it.a { top: 2px; left: 2px !important; right: 2px } }
      .a { right: 3px; margin-inline-start: 3px; width: 30px !important; height: 3px }
      main p { margin-left: 4px; z-index: 4; & { order: 4 } @media (min-width: 500px) { opacity: 0.4 } }
      body main .a { margin-inline-start: 5px }
      :where(#it) { z-index: 6 }
      @media (max-width: 500px) { #it { z-index: 7 } }
      @supports (display: nonsense) { #it { z-index: 8 } }
      main { container-type: inline-size; width: 300px }
      @container (width < 400px) { .narrow { bottom: 9px } }
      @container (width > 400px) { #it { bottom: 10px } }
      @scope (main) to (.a) { p { flex-grow: 11 } }
      @scope (main) { .scoped { flex-shrink: 12 } }
      #it::before { order: 13 }
      </style><style media=print>#it { z-index: 14 }</style>
      <main><p id=it class="a narrow scoped" style="width: 15px; height: 15px">Text</p></main>`);
    await page.evaluate(
      `mutations = 0; new MutationObserver(() => mutations++).observe(document, { subtree: true, attributes: true, childList: true })`,
    );
    const inspection = await inspect(page, 'it');
    expect(winners(inspection)).toEqual({
      top: 'p',
      left: '#it.a',
      right: '.a',
      width: '.a',
      height: '(style attribute)',
      'margin-inline-start': 'body main .a',
      'z-index': 'main p',
      order: ':is(main p)',
      opacity: 'main p',
      bottom: '.narrow',
      'flex-shrink': '.scoped',
    });
    expect(inspection.styles.find(({ properties }) => properties.opacity).when).toBe('@media (min-width: 500px)');
    expect((await inspect(page, 'it', ['right'])).styles).toMatchObject([
      { selector: '.a' },
      { selector: '#it.a', when: '@layer low', overridden: true },
    ]);
    expect(inspection.styles.filter(({ when }) => when?.includes('@layer'))).toEqual([]);
    expect(await page.evaluate('[mutations, document.adoptedStyleSheets.length]')).toEqual([0, 0]);
  });

  test("an inherited value names its rule and its variable's, and the browser's own value names none", async () => {
    const page =
      await open(`<!doctype html><style>:root { --brand: rgb(1, 2, 3) } .theme { color: var(--brand) } b { color: inherit }
      .row { display: flex; gap: 4px }</style><div class=theme><p class=row><span id=text>a</span><a id=link href=#>b</a><b id=bold>c</b></p></div>`);
    expect((await inspect(page, 'text')).styles).toMatchObject([
      {
        selector: '.theme',
        on: expect.stringContaining('inherited from div.theme'),
        properties: { color: 'rgb(1, 2, 3), from var(--brand)' },
      },
      { selector: ':root', properties: { '--brand': 'rgb(1, 2, 3)' } },
      {
        selector: '.row',
        on: expect.stringContaining('its parent p.row'),
        properties: { display: 'flex', gap: '4px' },
      },
    ]);
    expect(winners(await inspect(page, 'link', ['color']))).toEqual({ color: '(no rule of the page)' });
    expect(winners(await inspect(page, 'bold', ['color'])).color).toBe('.theme');
    await page.evaluate(
      "document.body.innerHTML = '<style>body { line-height: 1.5 }</style><h1 id=big>a</h1><button id=plain>b</button>'",
    );
    const heights = [await inspect(page, 'big', ['line-height']), await inspect(page, 'plain', ['line-height'])];
    expect(heights.map((one) => winners(one)['line-height'])).toEqual(['body', '(no rule of the page)']);
  });

  test('with properties come the rules that lose, a shorthand is split where it must be, and an animation is named', async () => {
    const page =
      await open(`<!doctype html><style>p { padding: 1px; color: red; opacity: 1 } #it { padding-top: 2px; color: blue; animation: fade 100s paused }
      @keyframes fade { from { opacity: 0.5 } }</style><p id=it>Text</p>`);
    const inspection = await inspect(page, 'it', ['color', 'padding', 'opacity']);
    expect(winners(inspection)).toMatchObject({
      color: '#it',
      'padding-top': '#it',
      'padding-left': 'p',
      opacity: '(animation or transition)',
    });
    expect(inspection.styles.filter(({ overridden }) => overridden)).toMatchObject([
      { selector: 'p', properties: { color: 'red' } },
    ]);
    await expect(inspect(page, 'it', ['colour'])).rejects.toThrow('no CSS property "colour"');
  });

  test('a transform is told as it was written, and a text that is cut says so', async () => {
    const page = await open(`<!doctype html><p id=it style="transform: translateY(2px)">${'word '.repeat(20)}</p>`);
    expect(await inspect(page, 'it', ['transform'])).toMatchObject({
      text: expect.stringMatching(/^word word.*…$/),
      styles: [{ properties: { transform: 'matrix(1, 0, 0, 1, 0, 2), from translateY(2px)' } }],
    });
  });

  test('rules reach into and out of a shadow root', async () => {
    const page =
      await open(`<!doctype html><style>x-card::part(title) { top: 1px } x-card { left: 2px } h2 { order: 9 }</style>
      <x-card id=card><template shadowrootmode=open><style>:host { left: 3px; right: 3px } h2 { top: 4px; bottom: 4px } ::slotted(i) { order: 5 }</style>
      <h2 part=title>Title</h2><slot></slot></template><i id=slotted>Text</i></x-card>`);
    expect(winners(await inspect(page, 'card'))).toEqual({ left: 'x-card', right: ':host' });
    expect(winners(await inspect(page, 'card.shadowRoot.querySelector("h2")'))).toEqual({
      top: 'x-card::part(title)',
      bottom: 'h2',
    });
    expect(winners(await inspect(page, 'slotted'))).toEqual({ order: '::slotted(i)' });
  });

  test('an invisible element says why', async () => {
    const page =
      await open(`<!doctype html><style>.none { display: none } .veiled { visibility: hidden } .clear { opacity: 0 }
      .flat { height: 0; overflow: hidden } .away { position: absolute; left: -9999px } .white { color: #fff } .paper { background: #fff }</style>
      <div class=none><p id=a>a</p></div><div class=veiled><p id=b>b</p></div><div class=clear><p id=c>c</p></div><div id=d class=flat>d</div>
      <p id=e class=away>e</p><details><p id=f>f</p></details><dialog><p id=g>g</p></dialog><div class=paper><p id=h class=white>h</p></div>
      <div><template shadowrootmode=open></template><p id=i>i</p></div><p id=fine>fine</p>
      <div class=paper style="position: relative"><div style="position: absolute; inset: 0; background: #000"></div><p id=hero class=white style="position: relative">hero</p></div>`);
    const expected = {
      a: 'div.none around it has display: none (.none, file)',
      b: 'visibility: hidden (.veiled on div.veiled, file)',
      c: 'div.clear around it has opacity: 0 (.clear, file)',
      d: 'by 0px, with height: 0px (.flat, file)',
      e: 'where no scrolling reaches: left: -9999px (.away, file)',
      f: 'details around it is not open',
      g: 'dialog around it is not open',
      h: 'the colour of its background: color: rgb(255, 255, 255) (.white, file) and background-color: rgb(255, 255, 255) (.paper, file)',
      i: 'no slot of div takes it',
    };
    for (const [id, cause] of Object.entries(expected)) expect(await problemsOf(page, id)).toContain(cause);
    expect([await problemsOf(page, 'fine'), await problemsOf(page, 'hero')]).toEqual(['', '']);
    const hidden = await page.evaluate(
      "inspecting.inspectCalls.findHidden({ text: 'g' }).map((ref) => refs.lookUp(ref).id)",
    );
    expect(hidden).toEqual(['g']);
  });

  test('an element that is cut off or spills out says by how much, and by what', async () => {
    const page =
      await open(`<!doctype html><style>body { margin: 0 } .card { width: 200px; overflow: hidden } .wide { width: 230px }
      .line { width: 50px; white-space: nowrap; overflow: hidden } .pane { height: 40px; overflow: auto } .word { width: 20px }</style>
      <div class=card><p id=a class=wide>a</p></div><p id=b class=line>Many words in one line</p>
      <div class=pane><div style="height: 100px"></div><p id=c>c</p></div><p id=d class=word>Unbreakable</p>
      <input id=e type=password value="${'x'.repeat(200)}">`);
    expect(await problemsOf(page, 'a')).toBe(
      'It is cut off by 30px at the right by div.card, which has overflow-x: hidden (.card, file) and width: 200px (.card, file).',
    );
    expect(await problemsOf(page, 'b')).toMatch(
      /is cut off by overflow-x: hidden \(.line, file\): its text does not wrap, with white-space: nowrap \(.line, file\)/,
    );
    expect(await problemsOf(page, 'c')).toMatch(/scrolled out of view .* in div.pane/);
    expect(await problemsOf(page, 'd')).toMatch(/spills out: its text has a word that cannot be broken/);
    expect(await problemsOf(page, 'e')).toBe('');
  });

  test('a page that is wider than the window names what makes it so', async () => {
    const page =
      await open(`<!doctype html><style>body { margin: 0 } .plans { min-width: 1037px } .pane { overflow: auto }</style>
      <div class=pane><div style="width: 5000px">In a pane</div></div><main><table class=plans><tr><td>Plan</table></main>`);
    expect(await problemsOf(page, 'document.body')).toBe(
      'The page is 37px wider than the window: table.plans is 1037px wide and reaches out, with min-width: 1037px (.plans, file).',
    );
  });

  test('a covered element says by what, and why its z-index does not help', async () => {
    const page =
      await open(`<!doctype html><style>section { position: relative; height: 50px } p { margin: 0; height: 40px }
      .over { position: absolute; inset: 0; z-index: 2 } .half { left: 50% } .faded { opacity: 0.9 } .high { position: relative; z-index: 99 }
      .static { z-index: 99 } .low { position: relative; z-index: 1 }</style>
      <section><div class=faded><p id=a class=high>a</p></div><div class=over></div></section>
      <section><p id=b class=static>b</p><div class="over half"></div></section>
      <section><p id=c class=low>c</p><div class=over></div></section>
      <section><p id=d class=high>d</p><div class=over></div></section><dialog id=modal>Modal</dialog><p id=far style="margin-top: 2000px">far</p>`);
    expect(await problemsOf(page, 'a')).toBe(
      'It is covered by div.over. That has z-index: 2 (.over, file). The z-index: 99 (.high, file) of p#a.high counts only inside div.faded, which is a stacking context through opacity: 0.9 (.faded, file).',
    );
    expect(await problemsOf(page, 'b')).toMatch(
      /^It is partly covered by div.over.half.*has no effect, as its position is static/,
    );
    expect(await problemsOf(page, 'c')).toContain('Against it stands z-index: 1 (.low, file)');
    expect(await problemsOf(page, 'd')).toBe('');
    expect(await problemsOf(page, 'far')).toContain('outside the viewport');
    await page.evaluate('modal.showModal()');
    expect(await problemsOf(page, 'd')).toContain('dialog#modal is an open dialog');
  });
});
