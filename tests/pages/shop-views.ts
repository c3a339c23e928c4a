// The test shop's pages. Some fields have an autocomplete attribute and some only a label, as on real sites.
import { COUNTRIES, ITEMS, money, SHIPPING, totalsOf } from './shop-rules.ts';
import { escapeHtml } from './shop-spellings.ts';

const STYLE = `
  * { box-sizing: border-box }
  body { margin: 0; font: 15px/1.4 system-ui, sans-serif; color: #26302b; background: #f6f3ec }
  body.frame { background: #fff; padding: 0 2px }
  header { display: flex; gap: 16px; align-items: baseline; padding: 14px 32px; background: #24463a; color: #fff }
  header b { margin-right: auto; font: 22px Georgia, serif }
  a { color: inherit }
  main { display: grid; grid-template-columns: 3fr 2fr; gap: 24px; align-items: start; max-width: 900px; margin: 24px auto }
  section, aside { min-width: 0; padding: 20px 24px; background: #fff; border-radius: 8px }
  h1, h2 { margin: 0 0 12px; font: 24px Georgia, serif } h2 { font-size: 18px }
  label { display: block; margin: 8px 0 2px }
  input:not([type=radio], [type=checkbox]), select { width: 100%; padding: 7px; font: inherit; border: 1px solid #99a39d; border-radius: 4px }
  [aria-invalid] { outline: 2px solid #b3261e }
  .pair { display: grid; grid-template-columns: 1fr 1fr; gap: 12px }
  fieldset { margin: 12px 0; padding: 0; border: 0 } legend { padding: 0; font-weight: 600 }
  button, .button { display: inline-block; margin: 12px 12px 0 0; padding: 9px 20px; font: inherit; color: #fff; background: #24463a; border: 0; border-radius: 4px; text-decoration: none }
  [role=alert] { padding: 10px; color: #8c1d18; background: #fceeee; overflow-wrap: anywhere }
  table { width: 100%; border-collapse: collapse } th { text-align: left; font-weight: inherit } td { padding: 4px 0; text-align: right }
  .total { font-weight: 700; border-top: 1px solid #99a39d }
  iframe { width: 100%; height: 210px; border: 0 }
  footer { padding: 0 32px; font-size: 12px; color: #667; overflow-wrap: anywhere }`;

function html(title, state, body) {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title} – Kettle &amp; Leaf</title>
    <link rel="icon" href="data:,"><style>${STYLE}</style>
    <script type="application/json" id="state">${JSON.stringify(state).replaceAll('<', '\\u003c')}</script>
    <script type="module" src="/shop-client.ts"></script>${body}</html>`;
}

function summary(address) {
  const shipping = SHIPPING[address?.shipping];
  const { subtotal, total } = totalsOf(shipping);
  const row = (label, amount, kind = 'row') =>
    `<tr class="${kind}"><th scope="row">${label}</th><td>${amount}</td></tr>`;
  return `<aside><h2>Order summary</h2><table>
    ${ITEMS.map(({ name, cents }) => row(name, money(cents))).join('')}${row('Subtotal', subtotal)}
    ${shipping ? row('Shipping', money(shipping.cents)) + row('Total (incl. VAT)', total, 'total') : ''}</table></aside>`;
}

function layout({ user, echo, heard, address }, title, content, fault) {
  const account = user ? `<span>${escapeHtml(user)}</span><a href="/signout">Sign out</a>` : '';
  const alert = fault ? `<p role="alert">${escapeHtml(fault.message)}</p>` : '';
  return html(
    title,
    { user, echo, heard: echo ? heard : [] },
    `<body><header><b>Kettle &amp; Leaf</b>${account}</header>
    <main><section><h1>${title}</h1>${alert}${content}</section>${summary(address)}</main>
    <footer><p id="remembered"></p></footer></body>`,
  );
}

const invalidIf = (fault, name) => (fault?.field === name ? 'aria-invalid="true"' : '');

const inputs =
  (values = {}, fault = undefined) =>
  (name, label, attributes = '') =>
    `<div><label for="${name}">${label}</label>
    <input id="${name}" name="${name}" value="${escapeHtml(values[name] ?? '')}" ${attributes} ${invalidIf(fault, name)}></div>`;

const choice = (type, name, value, label, checked, attributes = '') =>
  `<label><input type="${type}" name="${name}" value="${value}" ${checked ? 'checked' : ''} ${attributes}> ${label}</label>`;

export const basket = (visit) =>
  layout(
    visit,
    'Your basket',
    `<p>Your tea is packed on the day you order it.</p>
    <a class="button" href="/signin">Sign in</a><a href="/address">Continue as guest</a>`,
  );

export function signIn(visit, values, fault) {
  const input = inputs(values, fault);
  const form = `<form method="post" action="/signin" novalidate>
    ${input('username', 'Email or username', 'autocomplete="username"')}
    ${input('password', 'Password', 'type="password" autocomplete="current-password"')}
    <button>Sign in</button><a href="/address">Continue as guest</a></form>`;
  return layout(visit, 'Sign in', form, fault);
}

export function address(visit, values, fault) {
  const input = inputs(values, fault);
  const options = Object.entries(COUNTRIES).map(
    ([code, name]) => `<option value="${code}" ${values.country === code ? 'selected' : ''}>${name}</option>`,
  );
  const methods = Object.entries(SHIPPING).map(([key, { label, cents }]) =>
    choice(
      'radio',
      'shipping',
      key,
      `${label}, ${money(cents)}`,
      values.shipping === key,
      invalidIf(fault, 'shipping'),
    ),
  );
  const form = `<form method="post" action="/address" novalidate>
    <div class="pair">${input('email', 'Email address', 'type="email"')}${input('name', 'Full name', 'autocomplete="name"')}</div>
    ${input('street', 'Street address', 'autocomplete="shipping street-address"')}
    <div class="pair">${input('postcode', 'Postal code')}${input('city', 'City')}</div>
    <label for="country">Country</label>
    <select id="country" name="country" ${invalidIf(fault, 'country')}><option value="">Select country</option>${options.join('')}</select>
    <fieldset><legend>Shipping method</legend>${methods.join('')}</fieldset>
    ${choice('checkbox', 'terms', 'yes', 'I accept the terms and conditions', values.terms, invalidIf(fault, 'terms'))}
    <label for="note">Delivery instructions (optional)</label><textarea id="note" name="note" cols="40"></textarea><br>
    <button>Continue to payment</button></form>`;
  return layout(visit, 'Shipping address', form, fault);
}

export function payment(visit, payOrigin, fault) {
  const form = `<form id="payment" method="post" action="/payment"><input type="hidden" name="cardToken">
    <fieldset><legend>Payment method</legend>
    ${choice('radio', 'method', 'card', 'Credit or debit card', true)}${choice('radio', 'method', 'invoice', 'Pay by invoice')}</fieldset>
    <iframe title="Secure card payment" src="${payOrigin}/card"></iframe><button>Place order</button></form>`;
  return layout(visit, 'Payment', form, fault);
}

export function cardFrame(echo) {
  const input = inputs();
  return html(
    'Card',
    { echo, heard: [] },
    `<body class="frame"><form id="card">${input('holder', 'Name on card')}
    ${input('number', 'Card number', 'autocomplete="cc-number" inputmode="numeric" placeholder="1234 1234 1234 1234"')}
    <div class="pair">${input('expiry', 'Expiry date', 'autocomplete="cc-exp" placeholder="MM / YY"')}
    ${input('code', 'Security code', 'inputmode="numeric" placeholder="CVC"')}</div></form><footer></footer></body>`,
  );
}

export function confirmation(visit) {
  const { number, address, card } = visit.order;
  const paid = card ? `Paid with the card ending in ${card.number.slice(-4)}.` : 'Your invoice is in the parcel.';
  const content = `<p>Order #${number} is on its way to ${escapeHtml(`${address.name}, ${address.street}, ${address.city}`)}.</p>
    <p>${paid}</p><a class="button" href="/">Continue shopping</a>`;
  return layout({ ...visit, address }, 'Thank you, your order is confirmed', content);
}

export const notFound = (visit) => layout(visit, 'Page not found', '<a href="/">Back to the shop</a>');
