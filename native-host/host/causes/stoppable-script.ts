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

/** The statements that can give the script its value, as a browser's console would take it. */
function lastExpressionsOf(node: AnyNode | null | undefined): AnyNode[] {
  if (node?.type === 'Program' || node?.type === 'BlockStatement')
    return lastExpressionsOf(node.body.findLast(({ type }) => type !== 'EmptyStatement'));
  if (node?.type === 'IfStatement') return [node.consequent, node.alternate].flatMap(lastExpressionsOf);
  if (node?.type === 'TryStatement') return [node.block, node.handler?.body].flatMap(lastExpressionsOf);
  return node?.type === 'ExpressionStatement' ? [node] : [];
}

const isOneFunction = ({ body: [only, ...more] }: Program): boolean =>
  more.length === 0 && only?.type === 'ExpressionStatement' && only.expression.type.endsWith('FunctionExpression');

export async function stoppableScript(script: string): Promise<string> {
  const [{ parse }, { full }] = await Promise.all([import('acorn'), import('acorn-walk')]);
  function asBody(): string {
    const expression = `(${script.replace(/;\s*$/, '')}\n)`;
    try {
      // Other browser tools take a function, and models write one. An object would not be one at the start of a statement.
      if (isOneFunction(parse(expression, AS_BODY))) return `${expression}()`;
      return script.startsWith('{') ? expression : script;
    } catch {
      return script;
    }
  }
  try {
    const text = asBody();
    const program = parse(text, AS_BODY);
    const [openings, closings]: [Insertion[], Insertion[]] = [[], []];
    // Inner nodes come first. At one place, they close before the outer ones, and those open before the inner ones.
    full(program, (node) => {
      const [opening, closing] = checksFor(node);
      if (opening) openings.unshift(opening);
      if (closing) closings.push(closing);
    });
    for (const { start } of lastExpressionsOf(program)) openings.unshift([start, ' return ']);
    const sorted = [...closings, ...openings].sort(([a], [b]) => a - b);
    const body = sorted.map(([at, added], index) => text.slice(sorted[index - 1]?.[0] ?? 0, at) + added).join('');
    const whole = `async (tabshotCheck) => {${body}${text.slice(sorted.at(-1)?.[0] ?? 0)}\n}`;
    // Nothing of the script may stand outside the function, where it would run before the page's site is checked.
    if (!isOneFunction(parse(whole, { ecmaVersion: 'latest' })))
      throw new SyntaxError('It is not the body of one function');
    return whole;
  } catch (error) {
    throw new TabshotError('SCRIPT_FAILED', `The script was not run. SyntaxError: ${messageOf(error)}.`);
  }
}
