import sharp from 'sharp';
import type { Agent, Site } from '../bench/rig.ts';

/** The page's red tells the client, and its green counts the clicks, so any picture says whose it is and when. */
const pageFor = (red: number): string => `<!doctype html><title>Soak</title>
  <body style="margin:0;height:1900px;background:rgb(${red},0,90)">
  <div style="position:fixed;top:0"><button>Next</button><input aria-label="Note"></div>
  <script>let clicks = 0; document.querySelector('button').onclick = () =>
    document.body.style.background = 'rgb(${red},' + (++clicks % 12) * 20 + ',90)'</script>`;

export interface Tally {
  times: number[];
  faults: string[];
}

/** Makes `calls` mixed calls in a tab of its own, and checks every picture. */
export async function work(agent: Agent, site: Site, index: number, calls: number, tally: Tally): Promise<void> {
  const red = 20 + index * 30;
  const url = site.add(pageFor(red));
  let { tab } = await agent.call('tab_open', { url });
  let clicks = 0;

  async function look(args: object): Promise<void> {
    const answer = await agent.call('page_screenshot', args);
    const middle = { left: answer.width >> 1, top: answer.height - 5, width: 1, height: 1 };
    const [r = 0, g = 0] = await sharp(answer.image).extract(middle).raw().toBuffer();
    if (answer.tab !== tab || Math.abs(r - red) > 8) throw new Error('a picture of the wrong tab');
    if (Math.abs(g - (clicks % 12) * 20) > 8) throw new Error('a stale picture');
  }
  const steps: [weight: number, step: () => Promise<unknown>][] = [
    [30, () => look({})],
    [6, () => look({ fullPage: true })],
    [6, () => look({ clip: { x: 0, y: 1500, width: 300, height: 200 }, format: 'png' })],
    [14, () => agent.call('page_click', { target: { text: 'Next' } }).then(() => clicks++)],
    [12, () => agent.call('page_fill', { target: { role: 'textbox' }, text: `note ${clicks}` })],
    [12, () => agent.call('page_snapshot')],
    [9, () => agent.call('page_scroll', { to: { x: 0, y: (clicks * 37) % 900 } })],
    [9, () => agent.call('page_count', { target: { selector: 'button' } })],
    [
      2,
      async () => {
        await agent.call('tab_close', { tab });
        ({ tab } = await agent.call('tab_open', { url }));
        clicks = 0;
      },
    ],
  ];
  const deck = steps.flatMap(([weight, step]) => Array<typeof step>(weight).fill(step));
  for (let call = 0; call < calls; call++) {
    const began = performance.now();
    // 37 and the deck's 100 share no factor, so each round of 100 calls has every card once.
    await deck[(call * 37 + index * 11) % deck.length]?.().catch((error) => tally.faults.push(String(error)));
    tally.times.push(performance.now() - began);
  }
}
