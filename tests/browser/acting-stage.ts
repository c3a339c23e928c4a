import { useBrowser } from '../rig/suite.ts';

/** A browser with an agent, and short ways to open a page and act on it. */
export function useStage(name, options) {
  const world = useBrowser(name, options);
  const targetOf = (target) => (typeof target === 'string' ? { selector: target } : target);
  const call = (tool, args) => world.agent.call(tool, args);
  return Object.assign(world, {
    call,
    /** Opens the HTML in a new tab. `read` runs a function in that page. */
    async open(html, { background = true } = {}) {
      const url = world.site.add(`<!doctype html>${html}`);
      const { tab } = await call('tab_open', { url, background });
      return { tab, url, read: async (code) => (await world.user.page(url)).evaluate(code) };
    },
    click: (target, rest) => call('page_click', { target: targetOf(target), ...rest }),
    fill: (target, text) => call('page_fill', { target: targetOf(target), text }),
    async press(...keys) {
      let answer;
      for (const key of keys) answer = await call('page_press', { key });
      return answer;
    },
    tree: async () => (await call('page_snapshot')).tree,
  });
}
