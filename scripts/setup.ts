// `npm run setup`: `tabshot setup` from a checkout.
import { tabshot } from './run.ts';

await tabshot('setup', ...process.argv.slice(2));
