// Every other tool, on a small page and a large one, through each way in that has it.
import { connect, type Session } from '../../native-host/clients/library/index.ts';
import { printTable, timed, untilQuiet } from './measure.ts';
import { article, table } from './pages.ts';
import { type Desk, onDesktop, type Site } from './rig.ts';

const ROUNDS = 3;
const PAUSE_MS = 100;

const CONTROLS = `<div style="position:fixed;z-index:2;left:60px;top:40px;background:#fff">
  <input id="note"> <button id="card" draggable="true">Card</button> <button id="tray" ondragover="return false">Tray</button></div>
  <script>for (let line = 0; line < 100; line++) console.log('Line', line);
  for (let call = 0; call < 20; call++) fetch('/api/' + call)</script>`;

const at = (selector: string): { target: { selector: string } } => ({ target: { selector } });

interface Feature {
  title: string;
  tool: string;
  method: Exclude<keyof Session, 'id' | 'signedIn'>;
  input?: (round: number) => object;
  /** The arguments of `tabshot capture`, which is all that the command line does in a page. */
  flags?: string[];
}

const picture = { tool: 'page_screenshot', method: 'screenshot' } as const;

const FEATURES: Feature[] = [
  { title: 'An element', ...picture, input: () => at('#card'), flags: ['--selector', '#card'] },
  {
    title: 'A full page, or its first part',
    ...picture,
    input: () => ({ fullPage: true, part: 1 }),
    flags: ['--full-page', '--part', '1'],
  },
  { title: 'A snapshot', tool: 'page_snapshot', method: 'snapshot' },
  { title: 'Find', tool: 'page_snapshot', method: 'snapshot', input: () => ({ find: 'Tray' }) },
  { title: 'Count', tool: 'page_count', method: 'count', input: () => at('button') },
  { title: 'Wait for what is there', tool: 'page_wait', method: 'waitForSelector', input: () => at('#card') },
  { title: 'The console', tool: 'page_console', method: 'readConsole' },
  { title: 'Inspect', tool: 'page_inspect', method: 'inspect', input: () => at('#card') },
  { title: 'The requests', tool: 'page_requests', method: 'readRequests' },
  { title: 'A script', tool: 'page_evaluate', method: 'evaluate', input: () => ({ script: 'document.title' }) },
  { title: 'Fill', tool: 'page_fill', method: 'fill', input: (round) => ({ ...at('#note'), text: `Note ${round}` }) },
  { title: 'Type 20 keys', tool: 'page_press', method: 'press', input: () => ({ text: 'twenty keys in a row' }) },
  { title: 'Press', tool: 'page_press', method: 'press', input: () => ({ key: 'Escape' }) },
  { title: 'Hover', tool: 'page_hover', method: 'hover', input: (round) => at(round % 2 ? '#card' : '#tray') },
  {
    title: 'Drag',
    tool: 'page_drag',
    method: 'drag',
    input: () => ({ from: at('#card').target, to: at('#tray').target }),
  },
  {
    title: 'Three steps',
    tool: 'page_steps',
    method: 'steps',
    input: (round) => ({
      steps: [
        { action: 'click', ...at('#card') },
        { action: 'fill', ...at('#note'), text: `Step ${round}` },
        { action: 'press', key: 'Enter' },
      ],
    }),
  },
  {
    title: 'Scroll',
    tool: 'page_scroll',
    method: 'scroll',
    input: (round) => ({ to: { x: 0, y: 900 * (round % 2) } }),
  },
  {
    title: 'Emulate',
    tool: 'page_emulate',
    method: 'emulate',
    input: (round) => ({ colorScheme: round % 2 ? 'dark' : 'light' }),
  },
];

/** The times of each feature: by MCP, by the library, and by a command. */
async function timeFeatures(desk: Desk, browser: string, url: string): Promise<string[]> {
  const [agent, library] = [await desk.agent(), await connect()];
  const { tab } = await agent.call('tab_open', { url, look: true });
  await untilQuiet();
  const cells: string[] = [];
  let round = 0;
  for (const { tool, method, input = () => ({}), flags } of FEATURES) {
    if (tool === 'page_emulate' && browser === 'firefox') continue;
    const next = (): object => ({ tab, ...input(round++) });
    const ways = [
      () => agent.call(tool, next()),
      () => Reflect.apply(library[method], library, [next()]),
      ...(flags ? [() => desk.cli(['capture', '--tab', `${tab}`, ...flags])] : []),
    ];
    const times: number[] = [];
    for (const way of ways) times.push(...(await timed(ROUNDS, PAUSE_MS, [way])));
    cells.push(times.join(' / '));
  }
  await library.end();
  await agent.call('tab_close');
  await agent.close();
  return cells;
}

export async function benchFeatures(site: Site): Promise<void> {
  const columns: string[][] = [];
  for (const browser of ['chrome', 'firefox']) {
    await onDesktop(async (desk) => {
      desk.configure({ scriptHosts: ['127.0.0.1'] });
      await desk.browser(browser);
      // The library finds the desktop's browser as any program does.
      const own = process.env;
      process.env = { ...desk.env, TABSHOT_HOME: `${desk.home}/.tabshot` };
      try {
        for (const page of [article(10), table(10_000)])
          columns.push(await timeFeatures(desk, browser, site.add(page + CONTROLS)));
      } finally {
        process.env = own;
      }
    });
  }
  printTable(
    [
      'MCP / library / command',
      'Chrome, ten screens',
      'Chrome, 50,000 elements',
      'Firefox, ten screens',
      'Firefox, 50,000 elements',
    ],
    FEATURES.map(({ title }, index) => [title, ...columns.map((cells) => cells[index] ?? '')]),
  );
}
