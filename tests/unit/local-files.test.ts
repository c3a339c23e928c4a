import { once } from 'node:events';
import { mkdirSync, realpathSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { admitAgentFile, findPage } from '../../native-host/clients/allowed-files.ts';
import { serveFolderOf } from '../../native-host/clients/folder-server.ts';
import { readUploads } from '../../native-host/clients/upload-files.ts';
import { freshHome } from './audit-fixtures.ts';

const FILES = ['index.html', 'C# 100%.css', 'sub/index.html', '.env', '.git/a.html'].map((name) => `site/${name}`);

/** Each file holds its own name. */
function tree() {
  const root = realpathSync(freshHome());
  writeFileSync(join(root, 'config.json'), JSON.stringify({ screenshotDir: join(root, 'shots') }));
  for (const name of [...FILES, 'site-two/a.html', 'shots/a.html']) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), name);
  }
  symlinkSync('../site-two/a.html', join(root, 'site/out.html'));
  symlinkSync('../site-two', join(root, 'site/out'));
  symlinkSync('.env', join(root, 'site/hidden.html'));
  symlinkSync('sub/index.html', join(root, 'site/in.html'));
  return root;
}

test('an agent may name files under its roots or screenshotDir, and learns nothing of others', async () => {
  const root = tree();
  const outcome = (name) =>
    findPage(join(root, name), (real) => admitAgentFile(real, [join(root, 'site')])).catch(({ message }) => message);
  for (const name of ['site/index.html', 'shots/a.html']) expect(await outcome(name)).toBe(join(root, name));
  for (const name of ['site/sub', 'site/in.html']) expect(await outcome(name)).toBe(join(root, 'site/sub/index.html'));
  expect(await outcome('site/gone.html')).toContain('does not exist');
  const inSite = ['out.html', 'out/gone.html', 'hidden.html', '.env', '.git/a.html'].map((name) => `site/${name}`);
  for (const name of [...inSite, 'site-two/a.html', 'gone.html']) {
    expect(await outcome(name), name).toContain('An agent may open only files under');
  }
});

test('without roots the working folder counts, unless it is the whole disk', async () => {
  const root = tree();
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(join(root, 'site'));
  onTestFinished(() => cwd.mockRestore());
  const page = join(root, 'site/index.html');
  await admitAgentFile(page);
  await expect(admitAgentFile(page, [join(root, 'site-two')])).rejects.toThrow('only files under');
  cwd.mockReturnValue('/');
  await expect(admitAgentFile(page)).rejects.toThrow('only files under');
});

test('a project may lie below a dot name, and the home folder, those above it and tabshot’s own are no project', async () => {
  const root = tree();
  const [home, project] = [join(root, 'me'), join(root, 'me/.codex/worktrees/shop')];
  mkdirSync(project, { recursive: true });
  vi.stubEnv('HOME', home);
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(project);
  onTestFinished(() => {
    cwd.mockRestore();
    vi.unstubAllEnvs();
  });
  await admitAgentFile(join(project, 'logo.png'));
  await admitAgentFile(join(project, 'logo.png'), [home, project]);
  await expect(admitAgentFile(join(project, '.env'))).rejects.toThrow('starts with a dot');

  const letter = join(home, 'letter.txt');
  for (const folder of [home, root]) {
    cwd.mockReturnValue(folder);
    for (const roots of [[], [folder]]) await expect(admitAgentFile(letter, roots)).rejects.toThrow('home folder');
  }
  vi.stubEnv('TABSHOT_HOME', join(home, '.tabshot'));
  mkdirSync(join(home, '.tabshot'));
  for (const [screenshotDir, file] of [
    ['~', letter],
    ['~/.tabshot', join(home, '.tabshot/vault.key')],
  ]) {
    writeFileSync(join(home, '.tabshot/config.json'), JSON.stringify({ screenshotDir }));
    await expect(admitAgentFile(file, [project])).rejects.toThrow('only files under');
  }
});

test("the server gives only the page's folder, only under its secret name, and only until it is closed", async () => {
  const root = tree();
  writeFileSync(join(root, 'site/old.html'), Buffer.from('<meta charset=latin1>é', 'latin1'));
  const server = await serveFolderOf(join(root, 'site/index.html'));
  onTestFinished(server.close);
  const { port, pathname } = new URL(server.url);
  const base = dirname(pathname);
  const request = async (path, headers = {}) =>
    (await once(get({ host: '127.0.0.1', port, path, headers, agent: false }), 'response'))[0];
  const ask = (path) => request(base + path);

  const served = ['/index.html', '/C%23%20100%25.css?v=1', '/sub/', '/in.html'];
  expect(await Promise.all(served.map(async (path) => text(await ask(path))))).toEqual(
    [0, 1, 2, 2].map((n) => FILES[n]),
  );
  expect((await ask('/index.html')).headers['content-type']).toBe('text/html; charset=utf-8');
  expect((await ask('/old.html')).headers['content-type']).toBe('text/html');
  for (const path of [
    '/.env',
    '/.git/a.html',
    '/hidden.html',
    '/out.html',
    '/../site-two/a.html',
    '/%2e%2e/config.json',
    '/%',
  ]) {
    expect((await ask(path)).statusCode, path).toBe(404);
  }
  for (const path of ['/index.html', `${root}/site/index.html`]) expect((await request(path)).statusCode).toBe(404);
  expect((await request('/a.css', { referer: server.url })).headers.location).toBe(`${base}/a.css`);
  expect([server.takeMissing()[0], server.takeMissing()]).toEqual(['.env', []]);
  server.close();
  await expect(request(pathname)).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});

test('an upload reads allowed files under their own names, and refuses any other by name', async () => {
  const root = tree();
  const site = join(root, 'site');
  for (const [name, megabytes] of [
    ['half', 30],
    ['huge', 51],
  ]) {
    writeFileSync(join(site, name), '');
    truncateSync(join(site, name), megabytes * 1024 * 1024);
  }
  expect(await readUploads(['in.html'], [site])).toMatchObject([
    { name: 'in.html', type: 'text/html', content: Buffer.from('site/sub/index.html') },
  ]);
  for (const [paths, words] of [
    [['index.html', 'out.html'], 'out.html is not allowed'],
    [['.env'], '.env is not allowed'],
    [['../site-two/a.html'], 'a.html is not allowed'],
    [['gone.txt'], 'gone.txt does not exist'],
    [['sub'], 'sub is a folder'],
    [['huge'], 'huge is larger than 50 MB'],
    [['half', 'half'], 'half the files are larger than 50 MB'],
  ])
    await expect(readUploads(paths, [site])).rejects.toThrow(words);
});
