// `npm run zip`: the packages that the stores take, in .output/.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import JSZip from 'jszip';
import { VERSION } from '../protocol/model/identity.ts';
import { filesIn, sourceFiles } from './sources.mjs';

/** With a fixed date the same sources give the same bytes. */
const ENTRY = { date: new Date('2000-01-01'), createFolders: false };

const FOR_REVIEWERS = `Build with Node 20.20 or newer:

    npm ci

That installs the locked dependencies and writes the add-on to dist/extension/firefox.
`;

async function zipOf(root: string, files: string[]): Promise<JSZip> {
  const zip = new JSZip();
  for (const file of files.sort()) zip.file(relative(root, file).replaceAll(sep, '/'), await readFile(file), ENTRY);
  return zip;
}

async function save(name: string, zip: JSZip): Promise<void> {
  const path = join('.output', `tabshot-${VERSION}-${name}.zip`);
  await writeFile(path, await zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' }));
  console.log(path);
}

const built = (browser: string): Promise<JSZip> =>
  zipOf(`dist/extension/${browser}`, filesIn(`dist/extension/${browser}`));

await mkdir('.output', { recursive: true });

// The Chrome Web Store refuses a manifest with a key, and gives the extension an id of its own.
const { key: _key, ...keyless } = JSON.parse(await readFile('dist/extension/chrome/manifest.json', 'utf8'));
await save('chrome', (await built('chrome')).file('manifest.json', JSON.stringify(keyless), ENTRY));
await save('firefox', await built('firefox'));

const sources = await zipOf('.', [...sourceFiles(), 'scripts/bootstrap.mjs', 'scripts/sources.mjs', 'LICENSE']);
await save('sources', sources.file('BUILD.txt', FOR_REVIEWERS, ENTRY));
