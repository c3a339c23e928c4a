// Pages whose sensitive fields are filled by `fill(secret)`, so that two pictures of one page can be compared.
import { html } from './stripes.ts';

export const SECRETS = {
  a: { password: 'Tr0ub4dor', card: '4111 1111 1111 1111', code: '135790', month: '03' },
  b: {
    password: 'correct horse battery staple, and then some more',
    card: '378282246310005',
    code: '864208',
    month: '11',
  },
  none: { password: '', card: '', code: '', month: '' },
};

/** Fills each `data-holds` field, in open shadow roots too. In a frame it fills that frame's. */
export const FILL = `
  window.fill = (secret, root = document) => {
    window.secret = secret;
    for (const element of root.querySelectorAll('*')) {
      if (element.shadowRoot) fill(secret, element.shadowRoot);
      const { holds, at } = element.dataset ?? {};
      if (!holds) continue;
      const value = at ? secret[holds].slice(at, Number(at) + 1) : secret[holds];
      element['value' in element ? 'value' : 'textContent'] = value;
      element.scrollLeft = 1e4;
    }
  };`;

const boxes = (count, attributes) =>
  Array.from({ length: count }, (_, i) => `<input data-holds=code data-at=${i} size=1 ${attributes(i)}>`).join('');

// Where two glyphs touch, Chrome rounds a pixel up or down from one drawing to the next, so the letters stand apart.
const STYLE = `
  * { letter-spacing: 2px !important }
  input, select, textarea, [contenteditable] { font: 20px sans-serif; margin: 6px }
  p { margin: 4px }
  .loud { color: red !important; -webkit-text-fill-color: blue !important; text-shadow: 4px 4px lime !important;
    filter: none !important; clip-path: none !important; border-image: none !important; transition: all 9s;
    background: transparent; border: 0; padding: 0; text-decoration: underline }
  .loud::selection { background: orange; color: black }
  .slots { position: relative; width: 200px; display: flex; gap: 9px; height: 30px }
  .slots input { position: absolute; inset: 0; margin: 0; width: 100%; opacity: 0 }`;

/** How many fields `everyKind` has, with a group of boxes as one. */
export const KINDS = 14;

// The field fits its frame. Firefox would otherwise show a scrollbar, which fades some time after the load.
const cardFrame = html(`<input autocomplete=cc-number data-holds=card size=10><script>${FILL}</script>`, STYLE);

export const everyKind = (site) =>
  html(
    `<p><label>Key <input id=first type=password data-holds=password></label>
       <label>Card number <input data-holds=card></label> <input autocomplete=one-time-code data-holds=code>
       <select autocomplete=cc-exp-month data-holds=month><option><option>03<option>11</select>
     <p><input id=loud class=loud name=pwd data-holds=password> <input name=cvc data-holds=password style="field-sizing: content">after
     <p><span><input name=x data-holds=password><button>Hide</button></span> <input name=reference data-holds=card>
     <fieldset><legend>Kod</legend>${boxes(6, (i) => `maxlength=1 name=k${i}`)}</fieldset>
     <p><span contenteditable aria-label=Password data-holds=password></span>after
     <div class=slots>${[0, 1, 2, 3, 4, 5].map((i) => `<b data-holds=code data-at=${i}></b>`).join('')}<input name=otp data-holds=code></div>
     <div><template shadowrootmode=open><input autocomplete=current-password data-holds=password></template></div>
     <iframe src="${site.add(cardFrame)}"></iframe><iframe src="${site.add(cardFrame, site.other)}"></iframe>
     <p><label>Town <input id=town value=Utrecht></label>
     <script>${FILL}</script>`,
    STYLE,
  );

/** Every few milliseconds one field is built anew, and another is filled and cleared. */
export const restless = html(
  `<div id=rebuilt style="height:50px"></div><input name=cvc id=blinking>
   <script>
     ${FILL}
     const { port1, port2 } = new MessageChannel();
     let last = 0;
     port1.onmessage = () => {
       port2.postMessage(0);
       if (!window.secret || performance.now() - last < 7) return;
       last = performance.now();
       const field = Object.assign(document.createElement('input'), { autocomplete: 'cc-number', value: secret.card });
       rebuilt.replaceChildren(field);
       blinking.value = blinking.value ? '' : secret.card;
     };
     port2.postMessage(0);
   </script>`,
  'input{font:30px sans-serif;color:red}',
);
