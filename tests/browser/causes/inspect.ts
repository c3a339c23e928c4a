import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';

const typed = (type, text, headers) => (_request, response) =>
  response.writeHead(200, { 'content-type': type, ...headers }).end(text);

export function inspectCases(world) {
  const { call } = world;
  const inspect = (selector, more) => call('page_inspect', { target: { selector }, ...more });
  const sourcesOf = ({ styles }) =>
    Object.fromEntries(
      styles.flatMap(({ source, properties }) => Object.keys(properties).map((name) => [name, source])),
    );
  const pathOf = (url) => new URL(url).pathname;

  test('a rule has its file and line in a page, a linked sheet, an import, a sheet of another site and a minified one', async () => {
    const { site } = world;
    const imported = site.add(typed('text/css', '\n\n#it { right: 3px }'));
    const linked = site.add(
      typed('text/css', `@import "${imported}";\n#it { order: 1 }\n/* #it { } */\n#it {\n  top: 2px }`),
    );
    const behindOther = site.add(typed('text/css', 'p { flex-grow: 5 }'), site.other);
    const other = site.add(typed('text/css', `@import url(${behindOther});\n\n\nbody>p { left: 4px }`), site.other);
    const options = { loader: 'css', minify: true, sourcemap: 'inline', sourcefile: '/styles/theme.css' };
    const minified = site.add(
      typed('text/css', transformSync('a {\n  color: red\n}\n\n.note {\n  bottom: 6px\n}', options).code),
    );
    const links = [linked, other, minified].map((href) => `<link rel=stylesheet href="${href}">`).join('');
    const { url } =
      await world.open(`<!doctype html>${links}\n<style>\n\n.note { z-index: 7 }</style><p id=it class=note style="width:9px">A
      <script>const sheet = new CSSStyleSheet(); sheet.replaceSync('p { opacity: 0.8 }'); document.adoptedStyleSheets.push(sheet)</script>`);
    const inspection = await inspect('#it');
    expect(sourcesOf(inspection)).toEqual({
      order: `${pathOf(linked)}:2`,
      top: `${pathOf(linked)}:4`,
      right: `${pathOf(imported)}:3`,
      left: `${other}:4`,
      'flex-grow': `${behindOther}:1`,
      bottom: '/styles/theme.css:5',
      'z-index': `${pathOf(url)}:4`,
      opacity: 'a sheet that a script has made',
      width: undefined,
    });
    expect(inspection.warnings).toEqual([]);
    expect((await call('page_requests')).requests.filter(({ type }) => type === 'fetch')).toEqual([]);
  });

  test('a sheet that has changed since the page loaded it gets no line', async () => {
    let version = 0;
    const sheet = world.site.add((request, response) =>
      typed('text/css', `${'\n'.repeat(version)}p { top: 1px }`, { etag: `"${version}"` })(request, response),
    );
    await world.show(`<link rel=stylesheet href="${sheet}"><p>Text`);
    version = 5;
    expect(sourcesOf(await inspect('p'))).toEqual({ top: pathOf(sheet) });
  });

  test('it finds a hidden element, one at a point and one in a frame, and tells a hover rule as it was written', async () => {
    const frame = world.site.add('<style>i { top: 1px }</style><i>Framed</i>', world.site.other);
    await world.show(`<style>body { margin: 0 } button:hover { color: red }</style><button style="width:200px;height:50px;float:left">Shown</button>
      <p hidden>Unseen words</p><iframe src="${frame}"></iframe>`);
    const hidden = await call('page_inspect', { target: { text: 'unseen' } });
    expect(hidden).toMatchObject({
      tag: 'p',
      problems: ['It is invisible: it has the hidden attribute and display: none.'],
    });
    expect((await call('page_inspect', { target: { ref: hidden.ref } })).tag).toBe('p');
    await call('page_hover', { target: { text: 'Shown' } });
    const button = await call('page_inspect', { point: { x: 20, y: 20 }, properties: ['color', 'backgroundImage'] });
    expect(button).toMatchObject({ tag: 'button', box: { x: 0, width: 200, height: 50 } });
    expect(button.styles).toMatchObject([
      { selector: 'button:hover', source: expect.stringMatching(/:1$/), properties: { color: 'rgb(255, 0, 0)' } },
      { properties: { 'background-image': 'none' } },
    ]);
    expect(sourcesOf(await inspect('i'))).toEqual({ top: `${pathOf(frame)}:1` });
  });

  test('it tells nothing of a sensitive field, and no secret in a style', async () => {
    await world.show(`<style>#it { background-image: url("/a.png?access_token=abc123def456") }</style><p id=it>Text</p>
      <input type=password value=stored><input id=pass type=password oninput="it.style.setProperty('--typed', value)">`);
    await world.fill('#pass', 'hunter-two');
    const told = JSON.stringify([
      await inspect('#pass'),
      await inspect('#it', { properties: ['--typed', 'background-image'] }),
    ]);
    expect(told).toContain('access_token=…');
    expect(told).not.toMatch(/hunter|abc123/);
    expect((await world.agent.fails('page_inspect', { target: { selector: '[value^=h]' } })).code).toBe(
      'SELECTOR_REFUSED',
    );
  });
}
