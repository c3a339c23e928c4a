import { useBrowser } from '../rig/suite.ts';

/** A browser with an agent, and short ways to open a page and act on it. */
export function useActions(name, options) {
  const world = useBrowser(name, options);
  const targetOf = (target) => (typeof target === 'string' ? { selector: target } : target);
  const call = (tool, args) => world.agent.call(tool, args);
  return Object.assign(world, {
    call,
    /** Opens the HTML in a new tab. `read` runs a function in that page. */
    async show(html, { background = true } = {}) {
      const { tab, page } = await world.open(`<!doctype html>${html}`, { inFront: !background });
      return { tab, read: async (code) => (await page()).evaluate(code) };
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
