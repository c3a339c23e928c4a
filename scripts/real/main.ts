// `npm run test:real [-- NAME... --browser chrome|firefox --front --times N]` captures real pages, and writes a contact sheet.
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { onDesktop } from '../bench/rig.ts';
import { installTestPackages } from '../system-packages.ts';
import { type Checked, checkPage } from './check.ts';
import { contactSheet, pictureName, summaryOf } from './contact-sheet.ts';
import { install } from './install.ts';
import { PAGES } from './pages.ts';
import { serveRealPages } from './server.ts';

const OUT = resolve('.output/real');

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    browser: { type: 'string', multiple: true, default: ['chrome', 'firefox'] },
    front: { type: 'boolean', default: false },
    times: { type: 'string', default: '1' },
  },
});
const pages = PAGES.filter(({ name }) => !positionals.length || positionals.some((part) => name.includes(part)));
if (!pages.length) throw new Error(`The pages are ${PAGES.map(({ name }) => name).join(', ')}.`);

await installTestPackages();
for (const { source } of pages) await install(source);
await mkdir(OUT, { recursive: true });
const { origin, close } = await serveRealPages();

const captures = pages.flatMap((page) =>
  Array.from({ length: Number(values.times) }, (_, index) => ({ page, round: index + 1 })),
);
const all: Checked[] = [];
for (const browser of values.browser) {
  await onDesktop(async (desk) => {
    const user = await desk.browser(browser);
    const agent = await desk.agent();
    for (const { page, round } of captures) {
      const checked = await checkPage(page, round, { agent, user, origin, inFront: values.front });
      if (checked.answer) await copyFile(checked.answer.savedTo, join(OUT, pictureName(checked)));
      console.log(
        [`${checked.faults.length ? 'FAIL' : 'ok  '} ${summaryOf(checked)}`, ...checked.faults].join('\n     '),
      );
      all.push(checked);
    }
  });
}
close();

await writeFile(join(OUT, 'index.html'), contactSheet(all));
const passed = all.filter(({ faults }) => !faults.length).length;
console.log(`${passed} of ${all.length} pass. Now look at ${join(OUT, 'index.html')}`);
process.exitCode = passed === all.length ? 0 : 1;
