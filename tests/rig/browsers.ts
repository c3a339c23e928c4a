const ALL = ['chrome', 'firefox'];
const only = process.env.TEST_BROWSER;
if (only && !ALL.includes(only)) throw new Error(`TEST_BROWSER is "${only}", and must be chrome or firefox.`);

/** The browsers to test: both, or the one that `TEST_BROWSER` names. */
export const BROWSERS = only ? [only] : ALL;
