// The steps that tabshot and its peers are timed on.
import { checkLamp, checkScreens } from './check.ts';
import type { Contestant, Shot } from './contestant.ts';
import { article, CLOCK, FIELDS, form, table } from './pages.ts';

/** One timed run. Once the clock has stopped, the function that it gives checks the result and gives its size. */
export type Run = () => Promise<() => Promise<string>>;

export interface Step {
  title: string;
  runs: number;
  /** Whether the step is an action, after which tabshot goes on to store the trail's frame. */
  acts?: boolean;
  page(): string;
  /** Whether the tool has a way to do it. Without this every tool has. */
  suits?(tool: Contestant): boolean;
  /** Shows the page, if `open` does not do. */
  open?(tool: Contestant, url: string): Promise<unknown>;
  /** Gets a run ready, off the clock. `round` counts from 1. */
  prepare(tool: Contestant, round: number, url: string): Run | Promise<Run>;
}

const SCREENS = 10;
const tenScreens = (): string => article(SCREENS);
const openAsUser = (tool: Contestant, url: string): Promise<unknown> => (tool.openAsUser ?? tool.open)(url);

const showsLamp =
  (n: number, take: () => Promise<Shot>): Run =>
  async () => {
    const shot = await take();
    return () => checkLamp(shot, n);
  };

const showsScreens =
  (take: (() => Promise<Shot>) | undefined): Run =>
  async () => {
    const shot = (await take?.()) ?? '';
    return () => checkScreens(shot, SCREENS);
  };

const seeAfterClick = (title: string, page: () => string): Step => ({
  title,
  runs: 7,
  page,
  async open(tool, url) {
    await tool.open(url).then(tool.readTargets);
    await tool.clickAndSee('like');
  },
  prepare: (tool) => showsLamp(1, tool.see),
});

export const SPEED_STEPS: Record<string, Step> = {
  go: {
    title: 'Go to a page and see it',
    runs: 7,
    page: tenScreens,
    prepare: (tool, round, url) => showsLamp(round, () => tool.goAndSee(`${url}?n=${round}`)),
  },
  click: {
    title: 'Click and see',
    runs: 7,
    acts: true,
    page: tenScreens,
    open: (tool, url) => tool.open(url).then(tool.readTargets),
    prepare: (tool, round) => showsLamp(round, () => tool.clickAndSee('like')),
  },
  form: {
    title: 'Fill five fields, submit and see',
    runs: 7,
    acts: true,
    page: form,
    async prepare(tool, round) {
      await tool.readTargets?.();
      const texts = Object.fromEntries(FIELDS.map((name) => [name, `${name} ${round}`]));
      return showsLamp(round, () => tool.submitAndSee(texts, 'send'));
    },
  },
  unchanged: seeAfterClick('See a tab that the agent works in, unchanged', tenScreens),
  changed: seeAfterClick('See a tab that the agent works in, changed', () => tenScreens() + CLOCK),
  viewport: {
    title: 'See any other tab',
    runs: 7,
    page: tenScreens,
    open: openAsUser,
    prepare: (tool) => showsLamp(0, tool.see),
  },
  fitted: {
    title: 'Ten screens at the default size',
    runs: 5,
    page: tenScreens,
    suits: ({ seeAll }) => seeAll !== undefined,
    prepare: (tool) => showsScreens(tool.seeAll),
  },
  saved: {
    title: 'Ten screens at full size, saved',
    runs: 5,
    page: tenScreens,
    suits: ({ saveAll }) => saveAll !== undefined,
    prepare: (tool) => showsScreens(tool.saveAll),
  },
  popup: {
    title: "Ten screens of Chrome's tab in front, from the popup",
    runs: 5,
    page: tenScreens,
    suits: ({ isPeer, openPopup }) => isPeer || openPopup !== undefined,
    open: openAsUser,
    prepare: async (tool) => showsScreens((await tool.openPopup?.()) ?? tool.saveAll),
  },
};

/** Only the click is timed. Each round's is in another row near the table's end. */
function clickInTable(title: string, rows: number, click: (tool: Contestant, row: number) => unknown): Step {
  return {
    title,
    runs: 3,
    acts: true,
    page: () => table(rows),
    // A picture waits until the browser has drawn so large a page.
    open: (tool, url) => tool.open(url).then(tool.see),
    suits: ({ clickText }) => clickText !== undefined,
    prepare: (tool, round) => async () => {
      const row = rows - 101 * round;
      await click(tool, row);
      return async () => checkLamp(await tool.see(), row);
    },
  };
}

const nthChild = (rows: number): Step =>
  clickInTable(`Click \`tr:nth-child(N) td\` in ${rows.toLocaleString('en')} rows`, rows, (tool, row) =>
    tool.clickFirst?.(`tr:nth-child(${row}) td`),
  );

export const LARGE_STEPS: Record<string, Step> = {
  text: clickInTable('Click by text among 200,000 elements', 40_000, (tool, row) =>
    tool.clickText?.(`Open order ${row}`),
  ),
  'nth-small': nthChild(10_000),
  'nth-large': nthChild(40_000),
};
