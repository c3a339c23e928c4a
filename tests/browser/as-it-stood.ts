// A full page shows the page as it stood: with what was hovered, and with its open menu.
import { expect, test } from 'vitest';
import { pageState } from '../pages/page-state.ts';
import { BLUE, html, LIME, PINK, RED, rgb, stack, tone, tones, wrongRow } from '../pages/stripes.ts';
import { captureExactly } from '../rig/check-page.ts';

const ROWS = `.row{height:100px;background:${rgb(BLUE)}}.row:hover{background:${rgb(RED)}}`;
const rows = Array.from({ length: 24 }, (_, row) => `<div class=row id=row${row}></div>`).join('');
const MENU = `width:200px;height:100px;background:${rgb(LIME)}`;
const button = (attributes) =>
  `<button ${attributes} style="display:block;width:200px;height:50px;border:0;outline:0;background:${rgb(PINK)}"></button>`;
const around = (middle) => stack(tones(12)) + middle + stack(tones(10, 100, 20));
const WITH_MENU = [...tones(12), [PINK, 50], [LIME, 100], ...tones(9, 100, 21)];
/** As libraries do it: fixed, at the end of the body, and placed by the button's box. */
const PORTAL = `<div id=menu role=menu tabindex=-1 hidden style="position:fixed;outline:0;${MENU}"></div>
  <script>document.querySelector('button').onclick = ({ target }) => {
    const { left, bottom } = target.getBoundingClientRect();
    Object.assign(menu.style, { left: left + 'px', top: bottom + 'px' });
    menu.hidden = false;
    if (target.ariaExpanded) target.ariaExpanded = true;
    else menu.focus();
  }</script>`;

export function asItStoodTests(world) {
  const fullPage = () => captureExactly(world.agent, { fullPage: true });

  test('only the row under the pointer is hovered in a full page, and the page hears of no other', async () => {
    const listen = '<script>const heard = []; onmouseover = onmouseout = ({ type }) => heard.push(type)</script>';
    const page = await (await world.open(html(rows + listen, ROWS))).page();
    await world.agent.call('page_hover', { target: { selector: '#row12' } });
    const state = async () => [await page.evaluate(pageState), await page.evaluate('heard')];
    const before = await state();
    const { image, warnings } = await fullPage();
    expect(
      wrongRow(image, 100, [
        [BLUE, 1200],
        [RED, 100],
        [BLUE, 1100],
      ]),
    ).toBeUndefined();
    expect([warnings, await state()]).toEqual([[], before]);
    expect(await page.evaluate('getComputedStyle(row12).backgroundColor')).toBe('rgb(255, 0, 0)');
  });

  test.each([
    {
      menu: 'that closes on scrolling',
      page: around(
        `${button('onclick="menu.hidden = false; at = scrollY"')}<div id=menu hidden style="position:absolute;${MENU}"></div>
         <script>let at; onscroll = () => { if (scrollY !== at) menu.hidden = true }</script>`,
      ),
      warnings: [expect.stringContaining('closed while')],
    },
    { menu: 'that is fixed and takes the focus', page: around(button('')) + PORTAL },
    {
      menu: "that is fixed, for a button in an app's panel",
      page: `${stack([[BLUE, 60]])}<main style="height:calc(100vh - 60px);overflow:auto">${around(button('aria-expanded=false'))}</main>${PORTAL}`,
      above: [[BLUE, 60]],
    },
  ])('a full page has a menu $menu at its button', async ({ page, above = [], warnings = [] }) => {
    await world.open(html(page));
    await world.agent.call('page_click', { target: { selector: 'button' } });
    const picture = await fullPage();
    expect(wrongRow(picture.image, 100, [...above, ...WITH_MENU])).toBeUndefined();
    expect(picture.warnings).toEqual(warnings);
  });

  test("the menu of a fixed header's button stays with the header, and open", async () => {
    const header = `<header style="position:fixed;inset:0 0 auto">${button('aria-expanded=false')}</header>`;
    await world.open(html(`${header}${stack(tones(24))}${PORTAL}<script>scrollTo(0, 900)</script>`));
    await world.agent.call('page_click', { target: { selector: 'button' } });
    const { image, warnings } = await fullPage();
    expect(wrongRow(image, 100, [[PINK, 50], [LIME, 100], [tone(1), 50], ...tones(22, 100, 2)])).toBeUndefined();
    expect(warnings).toEqual([]);
  });
}
