// `npm test [-- arguments of vitest]`: the linter, the type checker and the tests.
import { npm, run } from './run.ts';
import { installTestPackages } from './system-packages.ts';

await installTestPackages();
await npm('run', '--silent', 'lint');
await npm('run', '--silent', 'typecheck');
await run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)]);
