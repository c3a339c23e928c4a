import { until } from './until.ts';

/** The pages that ask about a site. Firefox does not tell puppeteer an extension page's address, so this asks them. */
export async function questionPages(user) {
  const pages = await user.driver.pages();
  const paths = await Promise.all(pages.map((page) => page.evaluate('location.pathname').catch(() => '')));
  return pages.filter((_, index) => paths[index] === '/ask.html');
}

/** The page that asks about `host`, once it does. */
export const questionAbout = (user, host) =>
  until(`the question about ${host}`, async () => {
    for (const page of await questionPages(user))
      if ((await page.evaluate("document.querySelector('h1')?.textContent")) === host) return page;
  }).catch(async (error) => {
    // Tells a question that was never put from one whose page puppeteer has lost.
    const tabs = await user.hands('tabs.query', {});
    throw new Error(`${error.message}. The tabs: ${tabs.map(({ url, title }) => `${url} "${title}"`).join(', ')}`);
  });
