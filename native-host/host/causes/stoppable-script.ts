// An agent's script as the text of one async function, which gives the value of its last expression and can be stopped.
import type { AnyNode, Options, Program } from 'acorn';
import { messageOf, TabshotError } from '../../../protocol/rpc/errors.ts';

/** A function that the script passes on as text, as to a worker, has no `tabshotCheck` there. */
const CHECK = '(typeof tabshotCheck=="function"&&tabshotCheck())';
const AS_BODY: Options = {
  ecmaVersion: 'latest',
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
  allowHashBang: false,
};

type Insertion = [at: number, text: string];

function checksFor(node: AnyNode): Insertion[] {
  if (/^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(node.type) && 'body' in node) {
    const { start, end } = node.body as AnyNode;
    return [
      [start, `{${CHECK};`],
      [end, '}'],
    ];
  }
  if (!('params' in node)) return [];
  const { body } = node;
  if (body.type !== 'BlockStatement')
    return [
      [body.start, `(${CHECK},`],
      [body.end, ')'],
    ];
  const first = body.body.find((statement) => !('directive' in statement));
  return first ? [[first.start, `;${CHECK};`]] : [];
}

export async function stoppableScript(script: string): Promise<string> {
  const [{ parse }, { full }] = await Promise.all([import('acorn'), import('acorn-walk')]);
  function read(): { text: string; program: Program } {
    // At the start of a statement, these would not be an object or a function.
    const text = /^\s*(\{|(async\s+)?function\s*\()/.test(script) ? `(${script.replace(/;\s*$/, '')}\n)` : script;
    try {
      return { text, program: parse(text, AS_BODY) };
    } catch {
      return { text: script, program: parse(script, AS_BODY) };
    }
  }
  try {
    const { text, program } = read();
    const [openings, closings]: [Insertion[], Insertion[]] = [[], []];
    // Inner nodes come first. At one place, they close before the outer ones, and those open before the inner ones.
    full(program, (node) => {
      const [opening, closing] = checksFor(node);
      if (opening) openings.unshift(opening);
      if (closing) closings.push(closing);
    });
    const last = program.body.findLast(({ type }) => type !== 'EmptyStatement');
    if (last?.type === 'ExpressionStatement') openings.unshift([last.start, ';return ']);
    const sorted = [...closings, ...openings].sort(([a], [b]) => a - b);
    const body = sorted.map(([at, added], index) => text.slice(sorted[index - 1]?.[0] ?? 0, at) + added).join('');
    const whole = `async (tabshotCheck) => {${body}${text.slice(sorted.at(-1)?.[0] ?? 0)}\n}`;
    // Nothing of the script may stand outside the function, where it would run before the page's site is checked.
    const [only, ...more] = parse(whole, { ecmaVersion: 'latest' }).body;
    const isOne = only?.type === 'ExpressionStatement' && only.expression.type === 'ArrowFunctionExpression';
    if (!isOne || more.length > 0) throw new SyntaxError('It is not the body of one function');
    return whole;
  } catch (error) {
    throw new TabshotError('SCRIPT_FAILED', `The script was not run. SyntaxError: ${messageOf(error)}.`);
  }
}
