/** What CSS modules, Vue and Svelte add to a selector to keep it to one component. */
const SCOPING = /\[data-v-\w+\]|:where\(\.svelte-\w+\)|\.svelte-\w+|(?<=\.)_|(?<=\._[\w-]+)_[a-z\d]{5}_\d+/g;

/** A selector in a form that is the same in its file and after the browser or a build tool has rewritten it. */
export const selectorKey = (selector: string): string =>
  selector
    .replace(SCOPING, '')
    .replace(/\s*([>+~,()])\s*/g, '$1')
    .replace(/\(even\)/g, '(2n)')
    .replace(/\(odd\)/g, '(2n+1)')
    .replace(/["'\\&]|\*(?=[:.#[])|:(?=:)/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
