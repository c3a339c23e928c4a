// `npm run zip`: the packages that the stores take, in .output/.
import { zip } from 'wxt';
import { sourceFiles } from './sources.mjs';

await zip({
  browser: 'chrome',
  // The Chrome Web Store refuses a manifest with a key, and gives the extension an id of its own.
  hooks: { 'build:manifestGenerated': (_wxt, manifest) => void delete manifest.key },
});

// Mozilla's reviewers get what the build reads, and CONTRIBUTING.md tells them how to run it.
const forReview = [...sourceFiles(), 'scripts/bootstrap.mjs', 'CONTRIBUTING.md', 'LICENSE'];
await zip({
  browser: 'firefox',
  zip: { excludeSources: ['**'], includeSources: forReview.map((path) => path.replaceAll('\\', '/')) },
});
