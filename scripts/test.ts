// `npm test [-- arguments of vitest]`: the linter, the type checker and the tests.
import { spawnSync } from 'node:child_process';
import { npm, run } from './run.ts';
import { installPackages, isOnPath } from './system-packages.ts';

/** Debian's packages that the tests use, and whether each is here. */
const PRESENT = {
  chromium: isOnPath('chromium'),
  'firefox-esr': isOnPath('firefox-esr') || isOnPath('firefox'),
  xvfb: isOnPath('Xvfb'),
  openbox: isOnPath('openbox'),
  xdotool: isOnPath('xdotool'),
  'tesseract-ocr': isOnPath('tesseract'),
  'fonts-liberation': spawnSync('fc-list', ['--quiet', 'Liberation Sans']).status === 0,
  git: isOnPath('git'),
};

const missing = Object.entries(PRESENT).flatMap(([name, present]) => (present ? [] : [name]));
await installPackages(missing, `The tests run on Linux and need ${missing.join(', ')}.`);
await npm('run', '--silent', 'lint');
await npm('run', '--silent', 'typecheck');
await run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)]);
