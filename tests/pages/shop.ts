// A small shop on two loopback origins: its own, and a payment provider's that serves the frame with the card fields.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { transform } from 'esbuild';
import { addressFault, cardFault, SHIPPING, totalsOf } from './shop-rules.ts';
import { SPELLINGS } from './shop-spellings.ts';
import * as views from './shop-views.ts';

export { spellingsOf } from './shop-spellings.ts';

/** Values that the shop accepts, by the kind of token that would hold each. */
export const CUSTOMER = {
  username: 'ada.quill@mail.example',
  'current-password': 'Tr0ub4dor &"käse" 7/x',
  email: 'ada.quill@mail.example',
  name: 'Adaline Quillfeather',
  'street-address': '17 Larkspur Street',
  'address-level2': 'Wexbridge',
  'postal-code': '90817',
  country: 'DE',
  'cc-name': 'Adaline Quillfeather',
  'cc-number': '4242424242424242',
  'cc-exp': '11/39',
  'cc-csc': '7391',
};

const page = (body, status = 200) => ({ status, headers: { 'content-type': 'text/html; charset=utf-8' }, body });
const redirect = (location) => ({ status: 303, headers: { location } });

async function script(path) {
  const { code } = await transform(await readFile(new URL(`.${path}`, import.meta.url), 'utf8'), { loader: 'ts' });
  return { status: 200, headers: { 'content-type': 'text/javascript; charset=utf-8' }, body: code };
}

async function serve(host, received, answer) {
  const server = createServer(async (request, response) => {
    try {
      const path = new URL(request.url, origin).pathname;
      const fields = Object.fromEntries(new URLSearchParams(await text(request)));
      const call = { origin, method: request.method, path, fields, cookie: request.headers.cookie };
      received.push(call);
      const isScript = /^\/shop-(client|spellings)\.ts$/.test(path);
      const { status, headers, body } = isScript ? await script(path) : answer(call);
      response.writeHead(status, { 'cache-control': 'no-store', ...headers }).end(body);
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://${host}:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { origin, close };
}

/**
 * `echo` makes every page repeat what was typed and received. `accounts` are those that can sign in.
 * With `refuseFirstCard`, each visitor's first good card gets an error that quotes it, and must be entered again.
 */
export async function startShop({ echo = false, accounts = [CUSTOMER], refuseFirstCard = true } = {}) {
  const received = [];
  const orders = [];
  const visits = new Map();
  const cards = new Map();
  const quote = (value) => (echo ? Object.values(SPELLINGS).map((spell) => spell(value)) : [value]).join(' ');

  function signIn(visit, { username = '', password }) {
    if (!accounts.some((account) => account.username === username && account['current-password'] === password)) {
      const fault = { field: 'password', message: `The password for ${quote(username)} is incorrect.` };
      return page(views.signIn(visit, { username }, fault), 422);
    }
    visit.user = username;
    return redirect('/address');
  }

  function saveAddress(visit, fields) {
    const fault = addressFault(fields, quote);
    if (fault) return page(views.address(visit, fields, fault), 422);
    visit.address = fields;
    return redirect('/payment');
  }

  function pay(visit, { method, cardToken }) {
    const card = method === 'invoice' ? undefined : (cards.get(cardToken) ?? {});
    if (card) {
      visit.heard.push(...Object.values(card));
      let message = cardFault(card, quote);
      if (!message && refuseFirstCard && !visit.wasRefused) {
        visit.wasRefused = true;
        message = `Card ${quote(card.number)} could not be verified. Please enter your card details again.`;
      }
      if (message) return page(views.payment(visit, provider.origin, { message }), 422);
    }
    const { user, address } = visit;
    visit.order = { number: 1042, user, address, method, card, total: totalsOf(SHIPPING[address.shipping]).total };
    visit.address = undefined;
    orders.push(visit.order);
    return redirect('/confirmation');
  }

  function route(visit, { method, path, fields }) {
    const pages = {
      'GET /': () => page(views.basket(visit)),
      'GET /signin': () => page(views.signIn(visit, {})),
      'POST /signin': () => signIn(visit, fields),
      'GET /signout': () => {
        visit.user = undefined;
        return redirect('/');
      },
      'GET /address': () => page(views.address(visit, visit.address ?? {})),
      'POST /address': () => saveAddress(visit, fields),
      'GET /payment': () => (visit.address ? page(views.payment(visit, provider.origin)) : redirect('/address')),
      'POST /payment': () => (visit.address ? pay(visit, fields) : redirect('/address')),
      'GET /confirmation': () => (visit.order ? page(views.confirmation(visit)) : redirect('/')),
    };
    return pages[`${method} ${path}`]?.() ?? page(views.notFound(visit), 404);
  }

  const provider = await serve('localhost', received, ({ method, fields }) => {
    if (method === 'GET') return page(views.cardFrame(echo));
    const token = randomUUID();
    cards.set(token, fields);
    return { status: 200, body: token };
  });

  const shop = await serve('127.0.0.1', received, (call) => {
    // Cookies are shared between ports, so another shop's may arrive here.
    const sent = call.cookie?.match(/visit=([\w-]+)/)?.[1];
    const id = visits.has(sent) ? sent : randomUUID();
    if (id !== sent) visits.set(id, { echo, heard: [] });
    const { shipping, terms, method, cardToken, ...typed } = call.fields;
    visits.get(id).heard.push(...Object.values(typed));
    const answer = route(visits.get(id), call);
    return { ...answer, headers: { ...answer.headers, 'set-cookie': `visit=${id}; Path=/; HttpOnly; SameSite=Lax` } };
  });

  return {
    origin: shop.origin,
    payOrigin: provider.origin,
    /** Every request to either origin: `{ origin, method, path, fields, cookie }`. */
    received,
    /** The orders placed: `{ number, user, address, method, card, total }`. */
    orders,
    close: () => Promise.all([shop.close(), provider.close()]),
  };
}
