import * as z from 'zod';
import { ERROR_CODES, type ErrorCode, TabshotError } from './errors.ts';
import type { CallOptions, Envelope, Peer, Routes, Serving } from './peer.ts';

/** The calls that one side of a channel answers. Both sides parse what they receive against it. */
export type Contract = Record<string, { params: z.ZodType; result: z.ZodType; note?: z.ZodType }>;

type NoteOf<Call> = Call extends { note: z.ZodType } ? z.output<Call['note']> : never;

export type Handlers<C extends Contract> = {
  [Name in keyof C]: (
    params: z.output<C[Name]['params']>,
    serving: Serving<NoteOf<C[Name]>>,
  ) => z.input<C[Name]['result']> | Promise<z.input<C[Name]['result']>>;
};

export type Caller<C extends Contract> = {
  [Name in keyof C]: (
    params: z.input<C[Name]['params']>,
    options?: CallOptions<NoteOf<C[Name]>>,
  ) => Promise<z.output<C[Name]['result']>>;
};

export const errorCodeSchema = z.custom<ErrorCode>(
  (code) => typeof code === 'string' && Object.hasOwn(ERROR_CODES, code),
);

export const failureSchema = z.object({ code: errorCodeSchema, message: z.string() });

const id = z.int();
const large = z.array(z.object({ path: z.array(z.string()), id })).optional();
export const envelopeSchema: z.ZodType<Envelope> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id, name: z.string(), params: z.unknown().optional(), large }),
  z.object({ type: z.literal('cancel'), id }),
  z.object({ type: z.literal('note'), id, note: z.unknown().optional(), large }),
  z.object({ type: z.literal('result'), id, result: z.unknown().optional(), large }),
  z.object({
    type: z.literal('error'),
    id,
    error: z.object({ code: errorCodeSchema.catch('INTERNAL'), message: z.string() }),
    lasting: z.literal(true).optional(),
    needsSite: z.string().optional(),
    large,
  }),
]);

/** One line that names each fault and where it is. */
export function describeIssues(error: z.ZodError): string {
  return error.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ');
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new TabshotError('INVALID_INPUT', describeIssues(parsed.error));
  return parsed.data;
}

// The two casts below restore the pairing of name and schema that Object.entries forgets.

export function routes<C extends Contract>(contract: C, handlers: Handlers<C>): Routes {
  const entries = Object.entries(contract).map(([name, { params }]): [string, Routes[string]] => [
    name,
    (input, serving) => (handlers[name] as Routes[string])(parseInput(params, input), serving),
  ]);
  return Object.fromEntries(entries);
}

export function caller<C extends Contract>(contract: C, peer: Pick<Peer, 'call'>): Caller<C> {
  const entries = Object.entries(contract).map(([name, { result, note }]) => [
    name,
    async (params: unknown, { signal, onNote }: CallOptions = {}) =>
      result.parse(await peer.call(name, params, { signal, onNote: (value) => onNote?.(note?.parse(value)) })),
  ]);
  return Object.fromEntries(entries) as Caller<C>;
}
