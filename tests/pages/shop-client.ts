// The script of the test shop's pages and of its card frame.
import { SPELLINGS } from './shop-spellings.ts';

const { user, echo, heard } = JSON.parse(document.querySelector('#state').textContent);

const digitsOf = (text, most) => text.replace(/\D/g, '').slice(0, most);
const FORMATS = {
  holder: (text) => text.toUpperCase(),
  number: (text) => digitsOf(text, 19).replace(/\d{4}(?=\d)/g, '$& '),
  expiry: (text) => digitsOf(text, 4).replace(/^\d\d(?=\d)/, '$& / '),
  code: (text) => digitsOf(text, 4),
};

/** As in React: an assignment is tracked, an input event that brings no untracked change is ignored, and state wins. */
function control(input, state) {
  const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
  let tracked = '';
  Object.defineProperty(input, 'value', {
    get: () => native.get.call(input),
    set(text) {
      tracked = text;
      native.set.call(input, text);
    },
  });
  const render = () => {
    input.value = state[input.name] ?? '';
  };
  input.addEventListener('input', () => {
    if (input.value !== tracked) state[input.name] = FORMATS[input.name](input.value);
    render();
  });
  input.addEventListener('blur', render);
}

function runCardFrame(form) {
  const state = {};
  for (const input of form.elements) control(input, state);
  addEventListener('message', async ({ data, origin }) => {
    if (data !== 'tokenize') return;
    const response = await fetch('/tokens', { method: 'POST', body: new URLSearchParams(state) });
    parent.postMessage({ cardToken: await response.text() }, origin);
  });
}

function runPayment(form) {
  const frame = form.querySelector('iframe');
  const payOrigin = new URL(frame.src).origin;
  const byInvoice = () => form.elements.method.value === 'invoice';
  form.addEventListener('change', () => {
    frame.style.display = byInvoice() ? 'none' : '';
  });
  form.addEventListener('submit', (event) => {
    if (byInvoice()) return;
    event.preventDefault();
    frame.contentWindow.postMessage('tokenize', payOrigin);
  });
  addEventListener('message', ({ data, origin }) => {
    if (origin !== payOrigin || !data?.cardToken) return;
    form.elements.cardToken.value = data.cardToken;
    form.submit();
  });
}

/** Repeats the values wherever a careless site might. The elements made do not depend on the values. */
function repeat(place, values) {
  const spelt = values.flatMap((value) => Object.values(SPELLINGS).map((spell) => spell(value)));
  if (spelt.length === 0) return;
  const all = spelt.join(' ');
  const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text, title: all });
  const button = element('button', `Use ${values.join(' ')}`);
  button.setAttribute('aria-label', `Use ${all}`);
  const select = element('select', '');
  select.setAttribute('aria-label', 'Saved details');
  select.append(new Option(`Saved ${values.join(' ')}`, all));
  const status = element('p', `You entered ${all}`);
  status.setAttribute('role', 'status');
  place.replaceChildren(element('h2', `Details for ${values.join(' ')}`), button, select, status);
  place.dataset.values = all;
  document.title = all;
  const query = new URLSearchParams(values.map((value) => ['v', value]));
  history.replaceState(null, '', `?${query}#${values.map(SPELLINGS.base64Url).join('.')}`);
  localStorage.setItem('echo', all);
  console.log(all);
  reportError(new Error(`Could not track ${all}`));
}

function runEcho() {
  const place = document.querySelector('footer').appendChild(document.createElement('div'));
  const fields = [...document.querySelectorAll('input:not([type=radio], [type=checkbox], [type=hidden])')];
  const update = () => repeat(place, [...heard, ...fields.map(({ value }) => value)].filter(Boolean));
  document.addEventListener('input', ({ target }) => {
    if (!fields.includes(target)) return;
    target.setAttribute('data-typed', target.value);
    update();
  });
  update();
}

const card = document.querySelector('#card');
const payment = document.querySelector('#payment');
if (card) runCardFrame(card);
else {
  if (user) localStorage.setItem('customer', user);
  const remembered = localStorage.getItem('customer');
  if (remembered) document.querySelector('#remembered').textContent = `Last visit by ${remembered}`;
}
if (payment) runPayment(payment);
if (echo) runEcho();
