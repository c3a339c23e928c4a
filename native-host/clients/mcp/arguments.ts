// Arguments as clients really send them. Some give every argument, with null, "" or [] for those that are not used, and
// some put a boolean, a number or an object inside a string.
import * as z from 'zod';
import { pageSteps, STEP_TOOLS } from '../../tools/steps.ts';
import type { Tool } from '../../tools/tool.ts';

type Schema = z.core.JSONSchema.BaseSchema;

/** Gemini CLI adds it to every tool, and orders the calls by it. */
const OF_THE_CLIENT = 'wait_for_previous';

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isEmpty = (value: unknown): boolean =>
  value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);

const asSchema = (schema: unknown): Schema => (isRecord(schema) ? schema : {});

function unquoted(value: unknown, { type }: Schema): unknown {
  if (typeof value !== 'string' || type === 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function asMeant(given: unknown, schema: Schema): unknown {
  const value = unquoted(given, schema);
  if (Array.isArray(value)) return value.map((item) => asMeant(item, asSchema(schema.items)));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([name, one]) => {
    const own = schema.properties?.[name];
    return [name, own ? asMeant(one, asSchema(own)) : one] as const;
  });
  const used = Object.fromEntries(entries.filter(([, one]) => !isEmpty(one)));
  // An empty text clears a field, or answers a prompt.
  const text = schema.properties?.text;
  const keepsText = value.text === '' && text && !asSchema(text).minLength && !('fields' in used);
  return keepsText ? { ...used, text: '' } : used;
}

const schemas = new Map<Tool, Schema>();

function forTool(given: unknown, tool: Tool): unknown {
  const schema = schemas.get(tool) ?? z.toJSONSchema(tool.input, { io: 'input', unrepresentable: 'any' });
  schemas.set(tool, schema);
  return asMeant(given, schema);
}

function stepAsMeant(given: unknown): unknown {
  const step = unquoted(given, {});
  const [, tool] = Object.entries(STEP_TOOLS).find(([action]) => isRecord(step) && step.action === action) ?? [];
  return tool ? forTool(step, tool) : step;
}

export function argumentsAsMeant(
  tool: Tool,
  { [OF_THE_CLIENT]: _order, ...given }: Record<string, unknown> = {},
): unknown {
  const steps = tool === pageSteps && unquoted(given.steps, {});
  const meant = forTool(given, tool);
  return Array.isArray(steps) && isRecord(meant) ? { ...meant, steps: steps.map(stepAsMeant) } : meant;
}
