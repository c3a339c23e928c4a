// `npm run test:unit` and its like: one tier of the tests. Further arguments go to vitest.
import { run } from './run.ts';

await run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', '--project', ...process.argv.slice(2)]);
