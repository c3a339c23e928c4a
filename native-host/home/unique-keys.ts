import { parse, type ValueNode } from '@humanwhocodes/momoa';

function refuseRepeatedKeys(node: ValueNode, path: string): void {
  if (node.type !== 'Object') return;
  const lines = new Map<string, number>();
  for (const { name, value } of node.members) {
    const key = path + (name.type === 'String' ? name.value : name.name);
    const [first, line] = [lines.get(key), name.loc.start.line];
    if (first !== undefined) {
      const where = first === line ? `line ${line}` : `lines ${first} and ${line}`;
      throw new Error(`the key ${JSON.stringify(key)} is there twice (${where})`);
    }
    lines.set(key, line);
    refuseRepeatedKeys(value, `${key}.`);
  }
}

/** `JSON.parse` alone keeps the last of two equal keys and drops the first without a word. */
export function parseJsonWithUniqueKeys(text: string): unknown {
  const json: unknown = JSON.parse(text);
  refuseRepeatedKeys(parse(text).body, '');
  return json;
}
