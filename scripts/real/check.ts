// Captures one real page, and checks what a script can. Whether the picture is right takes a look at the contact sheet.
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../protocol/rpc/errors.ts';
import { type Agent, type Answer, pageState, type User } from '../bench/rig.ts';
import { missingWords, VISIBLE_TEXT } from './missing-text.ts';
import type { RealPage } from './pages.ts';

export interface Checked {
  page: RealPage;
  browser: string;
  /** Which capture of this page in this browser it is, from 1. */
  round: number;
  ms: number;
  answer?: Answer;
  faults: string[];
}

// These two run in the page.
const DOCUMENT_SIZE =
  '({ width: document.documentElement.clientWidth, height: document.scrollingElement.scrollHeight })';

const PANE_POSITIONS = `[...document.querySelectorAll('*')]
  .filter((box) => (box.scrollLeft || box.scrollTop) && box.clientHeight > innerHeight * 0.6)
  .filter((box) => box.checkVisibility({ visibilityProperty: true }) && getComputedStyle(box).zIndex !== '-1')
  .map((box) => [box.localName, box.scrollLeft, box.scrollTop])`;

interface State {
  rest: object;
  scrolls: [tag: string, x: number, y: number][];
}

/** A box can stand between two pixels, but Firefox lets a script put it back only on one of them. */
const isSame = (before: State, after: State): boolean =>
  isDeepStrictEqual(before.rest, after.rest) &&
  before.scrolls.length === after.scrolls.length &&
  before.scrolls.every(([tag, x, y], index) => {
    const [tagAfter, xAfter = NaN, yAfter = NaN] = after.scrolls[index] ?? [];
    return tag === tagAfter && Math.abs(x - xAfter) <= 0.5 && Math.abs(y - yAfter) <= 0.5;
  });

function faultsOf({ region, truncated, warnings }: Answer, page: RealPage, size: Answer['region']): string[] {
  if (page.partial) return truncated || warnings.length ? [] : ['Nothing says that content is left out.'];
  const isShort = !page.args && region.height < size.height - 1;
  return [
    ...(truncated ? ['It is truncated.'] : []),
    ...warnings.filter((warning) => !page.mayWarn?.test(warning)).map((warning) => `Warning: ${warning}`),
    ...(region.width < size.width - 1 ? [`It is ${region.width} px wide, and the page ${size.width}.`] : []),
    ...(isShort ? [`It is ${region.height} px tall, and the page ${size.height}.`] : []),
  ];
}

export async function checkPage(
  page: RealPage,
  round: number,
  { agent, user, origin, inFront }: { agent: Agent; user: User; origin: string; inFront: boolean },
): Promise<Checked> {
  const checked: Checked = { page, browser: user.name, round, ms: 0, faults: [] };
  const { tab } = await agent.call('tab_open', { url: origin + page.path, background: !inFront });
  try {
    const driven = await user.page(origin);
    // A live page changes its own markup, and scrolls small boxes of its own, such as a chart's resize sensors.
    const state = async (): Promise<State> => {
      const { markup: _markup, focus: _focus, scrolls: _scrolls, ...rest } = await driven.evaluate(pageState);
      return { rest, scrolls: (await driven.evaluate(PANE_POSITIONS)) as State['scrolls'] };
    };
    // A hidden Firefox tab runs jQuery's ready handlers up to a second late, and they may scroll a menu.
    await driven.evaluate('new Promise((ran) => setTimeout(ran))');
    const before = await state();
    const began = performance.now();
    const args = { fullPage: true, format: 'png', maxLongSide: 16384, save: true, ...page.args };
    checked.answer = await agent.call('page_screenshot', args);
    checked.ms = Math.round(performance.now() - began);
    checked.faults = faultsOf(checked.answer, page, (await driven.evaluate(DOCUMENT_SIZE)) as Answer['region']);
    const after = await state();
    if (!isSame(before, after)) {
      checked.faults.push(`The page changed from ${JSON.stringify(before)} to ${JSON.stringify(after)}.`);
    }
    if (page.readsAllBut) {
      const missing = await missingWords(checked.answer.savedTo, String(await driven.evaluate(VISIBLE_TEXT)));
      const lost = missing.filter((word) => !page.readsAllBut?.includes(word));
      if (lost.length) checked.faults.push(`Text is missing from the picture: ${lost.join(', ')}.`);
    }
  } catch (error) {
    checked.faults.push(messageOf(error));
  }
  await agent.call('tab_close', { tab });
  return checked;
}
