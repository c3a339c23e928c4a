// Where the rules stand in the text of a style sheet. It takes any text, as browsers do, and so also Sass and the like.
import type { RuleFacts } from '../../messages/inspect-calls.ts';
import { selectorKey } from '../../messages/selector-key.ts';

/** Comments, strings, addresses and escapes are matched only to be passed over. */
const TOKEN =
  /\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n]+)*"?|'(?:\\.|[^'\\\n]+)*'?|url\([^"')]*\)|\\.|[{};]|\n|[^\s{};"'\\/u]+|\S/g;

export interface WrittenRule {
  key: string;
  /** Its own declarations, without white space. */
  body: string;
  /** Both count from 1. */
  line: number;
  column: number;
}

export function rulesIn(text: string): WrittenRule[] {
  const rules: WrittenRule[] = [];
  const open: (WrittenRule | undefined)[] = [];
  let [line, lineStart] = [1, 0];
  /** Of the selector or the declaration that is being read. */
  let start: { index: number; line: number; column: number } | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const isComment = token.startsWith('/*');
    if (token === '\n' || isComment) {
      const breaks = token.split('\n').length - 1;
      if (breaks) [line, lineStart] = [line + breaks, index + token.lastIndexOf('\n') + 1];
    } else if (!/^[{};]$/.test(token)) start ??= { index, line, column: index - lineStart + 1 };
    else {
      const words = start ? text.slice(start.index, index).replace(/\/\*[\s\S]*?\*\//g, '') : '';
      const inner = open.at(-1);
      if (token === '{') {
        const rule =
          start && words[0] !== '@'
            ? { key: selectorKey(words), body: '', line: start.line, column: start.column }
            : undefined;
        open.push(rule);
        if (rule) rules.push(rule);
      } else if (inner) inner.body += words.replace(/\s+/g, '');
      if (token === '}') open.pop();
      start = undefined;
    }
  }
  return rules;
}

/** Undefined if the text has another number of rules with that selector than the page, as the order then proves nothing. */
export function ruleAmong<Rule extends WrittenRule>(
  rules: Rule[],
  { selector, nth, among }: RuleFacts,
): Rule | undefined {
  const key = selectorKey(selector);
  const alike = rules.filter((rule) => rule.key === key);
  return alike.length === among ? alike[nth] : undefined;
}
