// A ref follows its element through a redraw, and never into another row.
import { describe, expect, test } from 'vitest';
import { BROWSERS, usePage } from '../rig/in-page.ts';

const LAYOUTS = {
  table: (rows) =>
    `<table>${rows.map((cells) => `<tr><td>${cells.join('<td>')}<td><button>Delete</button>`).join('')}</table>`,
  boxes: (rows) =>
    rows
      .map(
        (cells) => `<div><b>${cells.join('</b><b>')}</b><div><button>Edit</button><button>Delete</button></div></div>`,
      )
      .join(''),
};
const rowsOf = (text) => text.split(', ').map((row) => row.split('|'));

/** The rows before and after, and for each row before, the index of the row that its ref is of afterwards. */
const CASES = {
  'nothing changes': ['Apple|1, Pear|2', 'Apple|1, Pear|2', [0, 1]],
  'rows are sorted': ['Apple|1, Pear|2, Fig|3', 'Fig|3, Apple|1, Pear|2', [1, 2, 0]],
  'a row is added': ['Apple|1', 'Pear|2, Apple|1', [1]],
  'one row is left': ['Apple|1, Pear|2', 'Pear|2', [null, 0]],
  "one row's count changes": ['Apple|1, Pear|2', 'Apple|3, Pear|2', [0, 1]],
  'a clock ticks in every row': ['Apple|5 s, Pear|5 s', 'Apple|6 s, Pear|6 s', [0, 1]],
  'the next page comes': ['101|Refund, 102|Sale', '245|Refund, 246|Sale', [null, null]],
  'rows are numbered anew': ['Step 1|boil, Step 2|fry, Step 3|eat', 'Step 1|fry, Step 2|eat', [null, null, null]],
  'two rows swap their states': ['open|Apple, paid|Pear', 'paid|Apple, open|Pear', [null, null]],
  'another row takes the place of one': ['Ann|Due, Bob|Paid', 'Cleo|Due, Bob|Paid', [null, 1]],
  'rows read the same': ['Apple|1, Apple|1', 'Apple|1, Apple|1', [null, null]],
  'a row has got a twin': ['Apple|1, Pear|2', 'Apple|1, Apple|1, Pear|2', [null, 2]],
};

/** Runs in the page. */
function installHelpers() {
  globalThis.refsOf = (name) =>
    read.readCalls
      .outline({ chars: 1e6 })
      .lines.flatMap(({ text }) => (text.includes(`"${name}"`) && /ref=(\w+)/.exec(text)?.[1]) || []);
  globalThis.elementFor = (ref) => {
    read.readCalls.find({ ref, followsRef: true });
    return aim.lookFor({ ref, target: { ref }, trustsRef: false });
  };
}

describe.each(BROWSERS)('%s', (name) => {
  const { open } = usePage(name, { read: 'content/read/calls.ts', aim: 'content/input/aim.ts' });
  async function run(code, argument) {
    const page = await open('<!doctype html><body>');
    await page.evaluate(installHelpers);
    return page.evaluate(code, argument);
  }
  /** Each pair has tags of its own around it, so that it knows nothing of the others. */
  const followed = (pairs, snapshots = false) =>
    run(
      ({ all, snapshotsFirst }) =>
        all.map(([before, after], at) => {
          const draw = (html) => (document.body.innerHTML = `<case-${at}>${html}</case-${at}>`);
          draw(before);
          const refs = refsOf('Delete');
          draw(after);
          const shown = snapshotsFirst && refsOf('Delete');
          const buttons = [...document.querySelectorAll('button')].filter(
            ({ textContent }) => textContent === 'Delete',
          );
          return refs
            .map((ref) => (shown ? shown.indexOf(ref) : buttons.indexOf(elementFor(ref))))
            .map((index) => (index < 0 ? null : index));
        }),
      { all: pairs, snapshotsFirst: snapshots },
    );

  describe.each(Object.entries(LAYOUTS))('in a %s', (_layout, markup) => {
    test.each([
      ['as it is used', false],
      ['in the next snapshot', true],
    ])('a ref finds its own row or none, %s', async (_when, snapshots) => {
      const cases = Object.entries(CASES);
      const got = await followed(
        cases.map(([, [before, after]]) => [markup(rowsOf(before)), markup(rowsOf(after))]),
        snapshots,
      );
      expect(Object.fromEntries(cases.map(([title], at) => [title, got[at]]))).toEqual(
        Object.fromEntries(cases.map(([title, [, , wanted]]) => [title, wanted])),
      );
    });
  });

  test('a lone button is followed only in the same place, and in a row only while that reads the same', async () => {
    const button = '<button>Delete</button>';
    const got = await followed([
      [`<div>${button}<p>Total 1</div>`, `<div>${button}<p>Total 2</div>`],
      [`<main>${button}</main>`, `<aside>${button}</aside>`],
      [`<ul><li>Apple ${button}</ul>`, `<ul><li>Pear ${button}</ul>`],
      [
        `<div><b>Apple</b>${button}</div><div><b>Pear</b></div>`,
        `<div><b>Apple</b></div><div><b>Pear</b>${button}</div>`,
      ],
    ]);
    expect(got).toEqual([[0], [null], [null], [null]]);
  });

  test("a ref outlives its row's status, which comes and goes", async () => {
    const rows = ['open', 'done', 'open', 'done'].map((status) => LAYOUTS.table(rowsOf(`Milk|${status}, Tea|open`)));
    const refs = await run(
      (all) =>
        all.map((html) => {
          document.body.innerHTML = html;
          return refsOf('Delete').join();
        }),
      rows,
    );
    expect(new Set(refs).size).toBe(1);
  });

  test('200 refs into a list that is drawn anew, and that moves on meanwhile, hit no wrong row', async () => {
    const { asked, hit } = await run(() => {
      let newest = 110;
      const draw = () => {
        const rows = Array.from(
          { length: 10 },
          (_, at) => `<p><i>order ${newest - at}</i> <b>Paid</b> <button>Delete</button>`,
        );
        document.body.innerHTML = `<div>${rows.join('')}</div>`;
      };
      const [asked, hit] = [[], []];
      for (let turn = 0; turn < 200; turn++) {
        draw();
        const [row, steps] = [turn % 10, turn % 4];
        const ref = refsOf('Delete')[row];
        asked.push(row + steps < 10 ? `order ${newest - row}` : 'none');
        newest += steps;
        draw();
        hit.push(elementFor(ref)?.parentElement.firstChild.textContent ?? 'none');
      }
      return { asked, hit };
    });
    expect(hit).toEqual(asked);
  });
});
