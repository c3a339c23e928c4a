// The tests of page_upload that need the whole product. acting.test.ts runs them in its browsers, in tabs behind.
import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

/** Each way in which a page asks for files. `got` lists what it was given. */
const CHOOSERS = `<input id="hidden" type="file" multiple hidden onchange="take(files)">
  <button id="script" onclick="document.querySelector('#hidden').click()">Script</button>
  <button id="picker" onclick="document.querySelector('#hidden').showPicker()">Picker</button>
  <button id="detached" onclick="fetch(location.href).then(ask)">Detached</button>
  <label id="label">Label <input type="file" style="display:none" onchange="take(files)"></label>
  <button id="plain">Plain</button><script>
  var got = [];
  const take = (files) => got.push([...files].map(({ name, type, size }) => [name, type, size].join(' ')).join());
  function ask() {
    const input = Object.assign(document.createElement('input'), { type: 'file', onchange: () => take(input.files) });
    input.click();
  }</script>`;

export function testUploading(world, name) {
  const { show, call, click } = world;
  const write = (name, content) => {
    writeFileSync(join(world.desk.project, name), content);
    return name;
  };
  const upload = (selector, ...paths) => call('page_upload', { target: { selector }, paths });

  test('an upload reaches an input, and whatever opens its chooser', async () => {
    const { read } = await show(CHOOSERS);
    const [note, empty] = [write('né 1.txt', 'abc'), write('empty', '')];
    await upload('#hidden', note, join(world.desk.project, empty));
    for (const opener of ['#script', '#picker', '#detached', '#label'])
      expect((await upload(opener, note)).warnings ?? []).toEqual([]);
    const one = 'né 1.txt text/plain 3';
    expect(await read('got.splice(0)')).toEqual([`${one},empty  0`, one, one, one, one]);

    for (const opener of ['#label', '#detached'])
      await expect(upload(opener, note, empty)).rejects.toThrow('takes one file, and was given né 1.txt, empty');
    expect(await read('got')).toEqual([]);
  });

  test('a click that asks for a file chooser says so, and an upload says when none opens', async () => {
    await show(CHOOSERS);
    for (const opener of ['#script', '#detached', '#label'])
      expect((await click(opener)).warnings).toEqual([expect.stringContaining('page_upload')]);
    await expect(upload('#plain', write('a.txt', ''))).rejects.toThrow('opened no file chooser');
  });

  if (name === 'chrome') {
    test("Chrome's own picker gets files, and the chooser of another document stays shut", async () => {
      const { read } = await show(`<iframe srcdoc="<input type=file>"></iframe>
        <button id="other" onclick="frames[0].document.querySelector('input').click()">Other</button>
        <button id="own" onclick="showOpenFilePicker().then(async ([one]) => (got = await (await one.getFile()).text()))">Own</button>`);
      await upload('#own', write('b.txt', 'words'));
      await expect.poll(() => read('window.got')).toBe('words');
      expect((await click('#other')).warnings).toEqual([expect.stringContaining('page_upload')]);
    });
  }

  test('a file larger than any message arrives whole through a form in a frame of another site', async () => {
    const bytes = randomBytes(2_500_000);
    let received;
    const action = world.site.add(async (request, response) => {
      const { headers } = request;
      const form = await new Response(Buffer.concat(await request.toArray()), { headers }).formData();
      received = Buffer.from(await form.get('file').arrayBuffer());
      response.end();
    });
    const form = `<form action="${action}" method="post" enctype="multipart/form-data">
      <input type="file" name="file" onchange="form.submit()"></form>`;
    await show(`<iframe src="${world.site.add(form, world.site.other)}"></iframe>`);
    await upload('input', write('large.bin', bytes));
    const hashOf = (content) => content && createHash('sha256').update(content).digest('hex');
    await expect.poll(() => hashOf(received), { timeout: 20_000 }).toBe(hashOf(bytes));
  });
}
