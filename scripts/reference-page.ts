import type * as z from 'zod';
import { inputSchemaOf } from '../native-host/clients/mcp/listing.ts';
import { ALL_TOOLS } from '../native-host/tools/index.ts';
import type { Tool } from '../native-host/tools/tool.ts';
import { ERROR_CODES } from '../protocol/rpc/errors.ts';

type Schema = z.core.JSONSchema._JSONSchema;

const INTRO = `# Tool reference

Generated from the tool definitions by \`npm run reference\`.

Over MCP a reply's first block is text that holds one JSON object, and an image follows as an image block. A failure
has \`isError: true\` and \`{"error": {"code", "message"}}\`. Unknown arguments are refused.

\`tab\` is an id from \`tab_list\`, or \`"active"\` for the tab now in front. Left out, it is the session's tab: the one
last opened or named, else the one in front at the session's first call. While a tab that the session opened is open,
reading or scrolling one of the user's tabs does not move the session there; an action does. A call without \`tab\` waits
for an earlier \`tab_open\`, and fails if that opens no tab. A \`target\` is looked for in every frame and
open shadow root; what it gives of \`ref\`, \`selector\`, \`text\` and \`role\` must all hold, and \`nth\` counts from 0.

With \`look: true\`, the answer also has the picture that \`page_screenshot\` would then give of the viewport, with its
\`width\`, \`height\`, \`format\`, \`region\`, \`scale\`, \`masked\` and \`redaction\`. If there is no picture to be had,
the call still succeeds, and a warning says why.`;

function typeOf(schema: Schema): string {
  if (typeof schema === 'boolean') return 'any';
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => `\`${value}\``).join(', ');
  if (schema.properties) return `\`{${Object.keys(schema.properties).join(', ')}}\``;
  return schema.maximum === undefined ? `${schema.type}` : `${schema.minimum ?? 0} to ${schema.maximum}`;
}

function section(tool: Tool): string {
  const { properties = {}, required = [] } = inputSchemaOf(tool);
  const rows = Object.entries(properties).map(([name, schema]) => {
    const { description = '', default: fallback } = typeof schema === 'boolean' ? {} : schema;
    const given = required.includes(name)
      ? 'required'
      : fallback === undefined
        ? ''
        : `\`${Array.isArray(fallback) ? JSON.stringify(fallback) : fallback}\``;
    return `| \`${name}\` | ${typeOf(schema)} | ${given} | ${description} |`;
  });
  const table = rows.length
    ? ['', '| Argument | Type | Default | Meaning |', '| --- | --- | --- | --- |', ...rows]
    : [];
  return [`## \`${tool.name}\``, '', tool.description, ...table].join('\n');
}

export function referencePage(): string {
  const codes = Object.entries(ERROR_CODES).map(([code, meaning]) => `| \`${code}\` | ${meaning} |`);
  const errors = ['## Error codes', '', '| Code | Meaning |', '| --- | --- |', ...codes].join('\n');
  return `${[INTRO, ...ALL_TOOLS.map(section), errors].join('\n\n')}\n`;
}
