// Fills a trail through the store, as a recorder would.
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { addEvent, type Frame, type NewEvent } from '../../native-host/trail/store.ts';

const EVENTS = 100_000;
const FRAMES = 2000;
/** A page, four clicks with their after records, and some typing. */
const EVENTS_PER_PAGE = 10;

/** A 1280 by 800 screen full of small text, which compresses about as badly as a real page. */
function screenOfText(): Promise<Buffer> {
  const word = (seed: number): string =>
    Math.abs(Math.sin(seed))
      .toString(36)
      .slice(2, 5 + (seed % 6));
  const line = (row: number): string =>
    Array.from({ length: 26 }, (_, column) => word(row * 26 + column + 1)).join(' ');
  const lines = Array.from({ length: 38 }, (_, row) => `<text x="24" y="${30 + 20 * row}">${line(row)}</text>`);
  const svg = `<svg width="1280" height="800" font-family="sans-serif" font-size="14">${lines.join('')}</svg>`;
  return sharp(Buffer.from(svg)).flatten({ background: '#fff' }).png().toBuffer();
}

/** The same picture with other bytes, so that the store keeps it apart: a text chunk goes before the last chunk. */
function variant(png: Buffer, serial: number): Buffer {
  const body = Buffer.from(`tEXtserial\0${serial}`);
  const chunk = Buffer.alloc(body.length + 8);
  chunk.writeUInt32BE(body.length - 4);
  body.copy(chunk, 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return Buffer.concat([png.subarray(0, -12), chunk, png.subarray(-12)]);
}

async function record(sessions: number): Promise<number> {
  const png = await screenOfText();
  const pages = EVENTS / EVENTS_PER_PAGE;
  let [id, frames] = [0, 0];
  for (let page = 0; page < pages; page++) {
    id = 1e11 + Math.floor((page * sessions) / pages);
    const session = { id, agent: 'benchmark', browser: 'chromium', private: false, source: 'agent' } as const;
    const add = (eventType: NewEvent['eventType'], eventDetails: NewEvent['eventDetails'], frame?: Frame) => {
      const place = {
        url: `https://site${page % 40}.example/orders/${page}/details`,
        title: `Order ${page} – Your account`,
      };
      return addEvent(
        session,
        { tabId: 1, at: Date.now() - (pages - page) * 60_000, ...place, eventType, eventDetails },
        frame,
      );
    };
    await add('page_read', { actionType: 'page_read' });
    const element = {
      tag: 'BUTTON',
      id: 'save',
      className: 'button primary',
      text: 'Save changes',
      type: 'submit',
      name: null,
    };
    for (let click = 0; click < 4; click++) {
      const framed = click === 0 && page % ((2 * pages) / FRAMES) === 0;
      const frame = (): Frame => (framed ? variant(png, frames++) : 'evicted');
      const details = { element, coordinates: { x: 640, y: 400 } };
      const actionId = await add('click', { ...details, actionType: 'click' }, frame());
      await add('click', { ...details, actionType: 'click_result', actionId }, frame());
    }
    await add(
      'input',
      { element, actionType: 'input_result', inputValue: 'note', inputValues: ['n', 'no', 'note'] },
      'evicted',
    );
  }
  return id;
}

/** Seeds `sessions` sessions of equal length in `home`, with the frames spread evenly. Gives the id of the newest. */
export async function seedTrail(home: string, sessions: number): Promise<number> {
  const own = process.env.TABSHOT_HOME;
  process.env.TABSHOT_HOME = home;
  try {
    return await record(sessions);
  } finally {
    if (own === undefined) delete process.env.TABSHOT_HOME;
    else process.env.TABSHOT_HOME = own;
  }
}
