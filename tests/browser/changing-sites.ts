// An action whose tab or frame goes elsewhere while it is under way. acting.test.ts runs these in its browsers.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

/** Whatever is done to this page shows in its text. */
const NEXT = `<input id="second"><button id="go" onclick="document.body.append('Reached')">Go</button>
  <input id="file" type="file"><script>oninput = () => document.body.append('Reached')</script>Next page`;

export function changingSiteCases(world) {
  const { show, call, click, tree } = world;
  const fails = (tool, args) => world.agent.fails(tool, args);
  const nextOn = (site) => world.site.add(NEXT, world.site[site]);
  async function expectUntouched() {
    await call('page_wait', { target: { text: 'Next page' } });
    expect(await tree()).not.toContain('Reached');
  }
  /** The button is covered, and its page leaves as soon as an action scrolls to it. */
  const leavingFor = (url) => `<div style="height:3000px"></div><button id="go">Go</button>
    <div style="position:fixed;inset:0"></div><script>onscroll = () => ((onscroll = null), (location = '${url}'))</script>`;

  test('a click that waits for its target follows the tab within its site, and to no other', async () => {
    await show(leavingFor(nextOn('origin')), { background: false });
    await click('#go');
    expect(await tree()).toContain('Reached');
    await call('page_navigate', { url: world.site.add(leavingFor(nextOn('other'))) });
    expect((await fails('page_click', { target: { selector: '#go' } })).code).toBe('PAGE_CHANGED');
    await expectUntouched();
  });

  test.each(['tab', 'frame'])('the later fields of a fill do not follow the %s to another site', async (what) => {
    const form = `<input id="first" oninput="location = '${nextOn('other')}'">`;
    await show(what === 'tab' ? form : `<iframe src="${world.site.add(form)}"></iframe>`);
    const fields = ['#first', '#second'].map((selector) => ({ target: { selector }, text: 'private' }));
    expect(await fails('page_fill', { fields })).toEqual({
      code: 'PAGE_CHANGED',
      message: expect.stringMatching(/^fields\[1\] failed.*Filled: fields\[0\]/),
    });
    await expectUntouched();
  });

  test('an upload goes to no later page than the one that it began in, though that is of the same site', async () => {
    writeFileSync(join(world.desk.project, 'private.txt'), 'words');
    await show(leavingFor(nextOn('origin')).replace('id="go"', 'id="file"'), { background: false });
    expect(await fails('page_upload', { target: { selector: '#file' }, paths: ['private.txt'] })).toEqual({
      code: 'PAGE_CHANGED',
      message: expect.stringContaining('Nothing was uploaded'),
    });
    await expectUntouched();
  });
}
