import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('');
const scroller = (inner, attributes = '') => `<div ${attributes} style="height:300px;overflow:auto">${inner}</div>`;
const placed = (count, attributes = '') =>
  times(count, (i) => `<div ${attributes} style="position:absolute;top:${i * 30}px;height:30px">Row ${i}</div>`);
const flowing = (count) => times(count, (i) => `<div style="height:30px">Row ${i}</div>`);
const tableRows = (count) => times(count, (i) => `<tr style="height:30px"><td>Row ${i}`);

const PARTLY_RENDERED = {
  'rows that are placed one by one': scroller(`<div style="position:relative;height:6000px">${placed(24)}</div>`),
  'a few rows more': scroller(`<div style="position:relative;height:600px">${placed(14)}</div>`),
  'a block of rows that is moved': scroller(
    `<div style="height:6000px"><div style="transform:translateY(0)">${flowing(24)}</div></div>`,
  ),
  'a spacer row': scroller(`<table><thead><tr><th>Name<tbody>${tableRows(24)}<tr style="height:5000px"></table>`),
  padding: scroller(`<div style="padding-bottom:5000px">${flowing(24)}</div>`),
  'a spacer beside the rows': scroller(`
    <div style="float:left;width:1px;height:6000px"></div><div>${flowing(24)}</div>`),
  'a list that scrolls with the window': `<main><div style="position:relative;height:9000px">${placed(30)}</div></main><p>End`,
  'a grid that states its rows': scroller(
    flowing(24).replaceAll('<div', '<div role=row'),
    'role=grid aria-rowcount=200',
  ),
  'options that state their number': scroller(flowing(24).replaceAll('<div', '<div role=option aria-setsize=90')),
};

const WHOLE = {
  'a long list in a box': scroller(flowing(200)),
  'placed rows that are all there': scroller(`<div style="position:relative;height:3000px">${placed(100)}</div>`),
  'a short list in a tall box': scroller(`<div style="height:3000px">${flowing(5)}</div>`),
  'room to scroll past the end': scroller(`${flowing(40)}<div style="height:280px"></div>`),
  'a list above a tall gap': `<ul>${times(60, (i) => `<li>Item ${i}`)}</ul><div style="height:5000px"></div>`,
  'a menu beside a longer column': scroller(
    `<div style="display:flex"><nav>${flowing(20)}</nav><main>${flowing(200)}</main></div>`,
  ),
  'a grid whose stated rows are all there': scroller(`<table role=grid aria-rowcount=24>${tableRows(24)}</table>`),
  'the tiles of a map': `<div style="position:fixed;inset:0;overflow:hidden"><div style="position:absolute;width:2000px;height:2000px">${times(100, (i) => `<div style="position:absolute;left:${(i % 10) * 200}px;top:${Math.floor(i / 10) * 200}px">${i}</div>`)}</div></div>`,
  'one page of a table': `<table aria-rowcount=200>${tableRows(10)}</table>`,
};

describe.each(BROWSERS)('%s', (name) => {
  const { open } = usePage(name, { read: 'content/read/calls.ts', refs: 'content/dom/refs.ts' });

  /** The lines of each piece of markup, without their refs. One page shows them in turn. */
  async function linesOf(...pieces) {
    return (await open('<!doctype html><body>')).evaluate(
      (all) =>
        all.map((html) => {
          document.body.innerHTML = html;
          return read.readCalls
            .outline({ chars: 1e6 })
            .lines.map(
              ({ depth, text, url }) =>
                `${' '.repeat(depth)}${text.replace(/ \[ref=\w+\]/, '')}${url ? ` ${url}` : ''}`,
            );
        }),
      pieces,
    );
  }
  const expectLines = async (cases) =>
    expect(await linesOf(...cases.map(([html]) => html))).toEqual(cases.map(([, ...lines]) => lines));

  test('a widget that draws a filled card is left out and cannot be searched, and the rest of the page stays', async () => {
    const widget = (number, style = 'width:300px') =>
      `<div style="${style}"><div><i>737</i><p>${number.replace(/\S+/g, '<b>$&</b>')}</p><p>ADA</p></div><p>11/39</p></div>`;
    const form = (number) =>
      `<h1>Total $47</h1><input name=cardnumber value="${number}"><input name=cc-exp value="11 / 39"><input name=cvc value=737>`;
    const card = '4242 4242 4242 4242';
    const pages = await linesOf(
      widget(card) + form(card),
      widget(card, '') + form(card),
      widget('4242 42•• •••• ••••') + form('424242'),
      widget('•••• •••• •••• ••••') + form(''),
      `${form(card)}<button aria-label="Pay with ${card}">Pay</button><p>Saved: •••• •••• •••• 1881`,
      `<p>Test with ${card}</p><input name=cardnumber><input name=quantity value=2>`,
    );
    for (const lines of pages.slice(0, 5)) {
      expect(lines.join()).not.toMatch(/4242|737|39/);
      expect(lines.join()).toContain('Total $47');
    }
    expect(pages[0][0]).toBe('text "…"');
    expect(pages[4].slice(-2)).toEqual(['button "Pay with …"', 'text "Saved: •••• •••• •••• 1881"']);
    expect(pages[5][0]).toContain(card);
    const page = await open(`<!doctype html><meta charset=utf-8>${widget(card)}${form(card)}`);
    const told = await page.evaluate(() => [
      ...['4242 4', '737', 'Total'].map((text) => read.readCalls.find({ text }).refs.length),
      read.readCalls.mention(refs.refOf(document.querySelector('i'))),
    ]);
    expect(told).toEqual([0, 0, 1, expect.not.stringContaining('737')]);
  });

  test('a styled radio button or checkbox is listed once, and found as its label', async () => {
    const styles = [
      'width:0;height:0;opacity:0',
      'display:none',
      'position:absolute;clip:rect(0,0,0,0)',
      'position:absolute;left:-9999px',
    ];
    const page = await open(`<!doctype html>
      ${styles.map((style, i) => `<input type=radio name=s id=r${i} style="${style}" ${i === 1 ? 'checked' : ''}><label id=l${i} for=r${i}>Size ${i}</label>`).join('')}
      <label id=gift><input type=checkbox hidden checked><i></i>Gift</label><label hidden><input type=checkbox>Unseen</label>`);
    const { lines, found } = await page.evaluate(() => {
      const ids = (target) => read.readCalls.find(target).refs.map((ref) => refs.elementOf(ref).id);
      const lines = read.readCalls.outline({ chars: 1e4 }).lines.map(({ text }) => text);
      const ref = /ref=(\w+)/.exec(lines[1])[1];
      const targets = [
        { role: 'radio' },
        { role: 'radio', text: 'Size 2' },
        { text: 'Size 3' },
        { ref, role: 'radio' },
        { role: 'checkbox' },
      ];
      return { lines, found: targets.map((target) => ids(target).join()) };
    });
    expect(lines.map((line) => line.replace(/ \[ref.*/, ''))).toEqual([
      'radio "Size 0"',
      'radio "Size 1" [checked]',
      'radio "Size 2"',
      'radio "Size 3"',
      'checkbox "Gift" [checked]',
    ]);
    expect(found).toEqual(['l0,l1,l2,l3', 'l2', 'l3', 'l1', 'gift']);
  });

  test('each piece of text is there once', () =>
    expectLines([
      [
        '<div role=grid><div role=row><div role=gridcell tabindex=-1>Paris</div></div></div>',
        'grid',
        ' row',
        '  gridcell "Paris"',
      ],
      [
        '<table><caption>Towns</caption><tr><th>Name <button>Sort</button><td><td>Rome<td><a href=/a>Map</a></table>',
        ...[
          'table "Towns"',
          ' row',
          '  columnheader',
          '   text "Name"',
          '   button "Sort"',
          '  cell',
          '  cell "Rome"',
          '  cell',
          '   link "Map" /a',
        ],
      ],
      ['<h2>Install <a href=#install>#</a></h2>', 'heading "Install #" [level=2]', ' link "#" #install'],
      ['<h2><a href=/b>News</a></h2>', 'heading [level=2]', ' link "News" /b'],
      ['<a href=/c><h3>Card</h3><p>Its text</p></a>', 'link "Card Its text" /c'],
      ['<button><i aria-hidden=true>delete</i><svg role=img width=9 height=9></svg>Remove</button>', 'button "Remove"'],
      [
        '<button aria-label=Close>×</button><button aria-label=Open>Invoice 42</button>',
        'button "Close"',
        'button "Open"',
        ' text "Invoice 42"',
      ],
      ['<fieldset><legend>Size</legend><input aria-label=Width></fieldset>', 'group "Size"', ' textbox "Width"'],
      [
        '<span id=age>Age</span><div role=combobox aria-labelledby=age tabindex=0>Ten</div><fieldset aria-hidden=true><legend style="visibility:hidden">Age</legend></fieldset>',
        'combobox "Age" [filled]',
      ],
      ['<div style="cursor:pointer"><div role=tab tabindex=0>One</div></div>', 'tab "One"'],
      ['<label>In metres <input aria-label=Width></label>', 'text "In metres"', 'textbox "Width"'],
      [`<div tabindex=0>${'word '.repeat(70)}</div>`, 'clickable', ` text "${'word '.repeat(70).trim()}"`],
      ['<a href=/d style="display:contents"><b>Boxless</b></a>', 'link "Boxless" /d'],
    ]));

  test('code keeps its lines and indents', () =>
    expectLines([
      [
        '<pre tabindex=0><code><b>if</b> a:\n    b()  # note\n\nc()\n</code></pre>',
        String.raw`text "if a:\n    b()  # note\n\nc()"`,
      ],
      ['<pre>f(\n  <a href=/t>T</a>,\n)</pre>', String.raw`text "f(\n  "`, 'link "T" /t', String.raw`text ",\n)"`],
      ['<div style="white-space:pre-wrap"><div>a:</div><div>  b</div></div>', 'text "a:"', 'text "  b"'],
      ['<code>a:<br>&nbsp;&nbsp;b</code>', 'text "a:"', 'text "  b"'],
      ['<p>Plain\n   <b> prose </b> here</p>', 'text "Plain prose here"'],
    ]));

  test('long text is split between words, and nothing is lost', async () => {
    const text = times(900, (i) => `word${i} `).trim();
    const [lines] = await linesOf(`<p>${text}</p>`);
    const pieces = lines.map((line) => JSON.parse(line.slice('text '.length)));
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.flatMap((piece) => piece.trim().split(' '))).toEqual(text.split(' '));
  });

  test('what a field holds is in no cell, name or box that copies it', async () => {
    const [lines] =
      await linesOf(`<table><tr><td><input value=VALUE><td><div contenteditable><a href=/VALUE>VALUE</a></div></table>
      <div role=combobox aria-label=Age tabindex=0>VALUE</div><pre><textarea>VALUE</textarea></pre>
      <div><input aria-label=Code value=VALUE style="opacity:0"><span>VAL</span><span>UE</span></div>`);
    expect(lines.join()).not.toMatch(/VAL|UE/);
    expect(lines).toContain('combobox "Age" [filled]');
  });

  test('text that is struck out or raised reads as it looks', () =>
    expectLines([
      ['<p>Kettle <del>$8<b>0</b></del> <ins>$60</ins>', 'text "Kettle ~~$80~~ $60"'],
      ['<p style="text-decoration:line-through">Buy <i>milk</i>', 'text "~~Buy~~ ~~milk~~"'],
      ['<p>$19<sup>99</sup> $5<span style="font-size:50%;vertical-align:top">49</span>', 'text "$19^99 $5^49"'],
      ['<a href=/k>Kettle <s>$80</s></a>', 'link /k', ' text "Kettle ~~$80~~"'],
    ]));

  test('a control with no words has the best hint there is', () => {
    const box = 'display:inline-block;width:16px;height:16px';
    const picture = `url('data:image/svg+xml,%3Csvg xmlns=%22http://www.w3.org/2000/svg%22/%3E')`;
    return expectLines([
      [`<button><i class="fa fa-solid fa-trash" style="${box};cursor:pointer"></i></button>`, 'button [icon="trash"]'],
      ['<button><svg data-testid=DeleteIcon width=9 height=9></svg></button>', 'button [icon="Delete"]'],
      ['<button><svg width=9 height=9><use href="/all.svg#pencil"/></svg></button>', 'button [icon="pencil"]'],
      ['<button class="css-1x9a3k7"><img src="/f9380d82f6.png" width=9 height=9></button>', 'button'],
      ['<button title="Move to trash">🗑</button>', 'button "🗑" [title="Move to trash"]'],
      ['<button title="Save it"><i class=fa-save></i>Save</button>', 'button "Save"'],
      [
        `<div onclick=0 class=mail>Ann <span class=like style="${box};content:${picture}"></span></div>`,
        'clickable',
        ' text "Ann"',
        ' img [icon="like"]',
      ],
      ['<canvas></canvas>', 'canvas'],
    ]);
  });

  test('every role and title that a snapshot prints finds its element', async () => {
    const page =
      await open(`<!doctype html><div id=a onclick=0>Open</div><p id=b>Open it</p><canvas id=c></canvas><iframe id=d></iframe>
      <button id=e title=Underline>U</button>`);
    const targets = [
      { role: 'clickable', text: 'Open' },
      { role: 'text', text: 'Open it' },
      { role: 'canvas' },
      { role: 'iframe' },
      { text: 'Underline' },
    ];
    const ids = await page.evaluate(
      (all) => all.map((target) => read.readCalls.find(target).refs.map((ref) => refs.elementOf(ref).id)),
      targets,
    );
    expect(ids.join()).toBe('a,b,c,d,e');
  });

  test('what lies in front comes first, and the controls under it are marked', async () => {
    const page = '<button>Save</button><div style="height:2000px"></div><a href=/far>Far</a>';
    const [shade, box] = ['position:fixed;inset:0;background:#0008', 'left:300px;top:200px;width:400px;height:300px'];
    const lines = [
      '(in front, covering the rest of the page)',
      ' button "OK"',
      'button "Save" [covered]',
      'link "Far" [covered] /far',
    ];
    const plain = ['button "Save"', 'link "Far" /far'];
    await expectLines([
      [`${page}<div style="${shade}"><button>OK</button></div>`, ...lines],
      [`${page}<div style="${shade}"></div><div style="position:absolute;${box}"><button>OK</button></div>`, ...lines],
      [`<div style="position:fixed;inset:0;overflow:auto">${page}</div>`, ...plain],
      [`<div style="${shade}"></div><div style="position:relative">${page}</div>`, ...plain],
      [`${page}<div style="${shade};pointer-events:none"></div>`, ...plain],
    ]);
    const modal = await open(
      `<!doctype html>${page}<div inert><button>OK</button></div><dialog id=d><button>OK</button></dialog><script>d.showModal()</script>`,
    );
    expect(
      await modal.evaluate(() => read.readCalls.withinReach(read.readCalls.find({ role: 'button' }).refs)),
    ).toEqual([false, false, true]);
  });

  test('values are shown when asked for, but for those of sensitive fields', async () => {
    const page =
      await open(`<!doctype html><input value=2027-01-02><input placeholder=Empty><select><option value="">Pick<option>Red</select>
      <select><option>Red<option selected>Green</select><input type=range value=45><div contenteditable><p>A <b>text</b></p>
<p><br></p><div>of<br>lines<br></div></div><textarea>${'word '.repeat(50)}</textarea>
      <input type=password value=hunter2><input autocomplete=one-time-code value=482915><input value="4242 4242 4242 4242">`);
    const lines = await page.evaluate(() =>
      read.readCalls.outline({ chars: 1e5, values: true }).lines.map(({ text }) => text.replace(/ \[ref=.*/, '')),
    );
    expect(lines).toEqual([
      'textbox [filled] [value="2027-01-02"]',
      'textbox "Empty"',
      'combobox',
      'combobox [filled] [value="Green"]',
      'slider [filled] [value="45"]',
      'textbox [filled] [value="A text\\n\\nof\\nlines"]',
      'textbox [filled]',
      `value "${'word '.repeat(50)}"`,
      'textbox [type=password] [filled]',
      'textbox [filled]',
      'textbox [filled]',
    ]);
  });

  test('a list that renders only some of its rows says so, and no other does', async () => {
    const cases = { ...PARTLY_RENDERED, ...WHOLE };
    const all = await linesOf(...Object.values(cases));
    const noted = Object.keys(cases).filter((_, at) => all[at].some((line) => line.includes('come by scrolling')));
    expect(noted).toEqual(Object.keys(PARTLY_RENDERED));
  });
});
