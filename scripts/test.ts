// `npm test [-- arguments of vitest]`: the build, the linter, the type checker and the tests.
// Whatever needs no browser runs while the browsers are being installed.
import { npm, run } from './run.ts';
import { installTestPackages, missingTestPackages } from './system-packages.ts';

const vitest = (...args: string[]) => run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...args]);

const args = process.argv.slice(2);
const mustInstall = missingTestPackages().length > 0;
const installed = installTestPackages();

for (const script of ['prepare', 'lint', 'typecheck']) await npm('run', '--silent', script);

if (mustInstall && !args.length) {
  await vitest('--project=unit', '--project=storage');
  await installed;
  await vitest('--project=content', '--project=browser');
} else {
  await installed;
  await vitest(...args);
}
