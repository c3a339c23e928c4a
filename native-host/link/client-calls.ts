import * as z from 'zod';
import { debugCalls } from '../../protocol/calls/debug.ts';
import { browserSchema, browserStateSchema } from '../../protocol/calls/host.ts';
import { emulationSchema } from '../../protocol/model/emulation.ts';
import { tabId } from '../../protocol/model/policy.ts';
import { filePieceSchema, uploadFileSchema } from '../../protocol/model/upload.ts';
import type { Caller } from '../../protocol/rpc/contract.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { cookieSchema } from './cookies.ts';

/** What a client may send to the host in one message. */
export const MAX_REQUEST_BYTES = 1024 * 1024;

/** How long a private browser's host may take to seal its sign-ins. */
export const SEAL_MS = 20_000;

/** Added to the error of a call that was stopped after its `sent` note. */
export const MAY_HAVE_ACTED = 'The action may have been sent: look at the page before you repeat it.';

export const endedByUser = (): TabshotError =>
  new TabshotError(
    'BLOCKED_BY_USER',
    "The user has ended this session in tabshot's popup. Ask them before you begin another with session_start.",
  );

const ownTabs = z.array(tabId).optional();
const emulations = z.array(z.tuple([tabId, emulationSchema])).optional();

const sessionSchema = z.object({
  id: z.int(),
  client: z.enum(['mcp', 'library']),
  /** The client's own name for itself. */
  agent: z.string().max(200),
  /** After a lost connection: the session's tabs and emulations, and the browser run in which those ids held. */
  resume: z.object({ tab: tabId, ownTabs, emulations, run: z.string() }).optional(),
});
export type SessionClaim = z.infer<typeof sessionSchema>;

const statusSchema = z.object({
  browser: browserSchema,
  run: z.string(),
  state: browserStateSchema,
  hostVersion: z.string(),
  extensionVersion: z.string(),
  /** Says which to update, when the two do not match. */
  mismatch: z.string().optional(),
  tab: tabId.optional(),
});
export type HostStatus = z.infer<typeof statusSchema>;

const replySchema = z.object({
  answer: z.record(z.string(), z.unknown()),
  image: z.object({ data: z.string(), mimeType: z.string() }).optional(),
  /** The session's tab, the tabs that it has opened, and its emulations, after the call. */
  tab: tabId.optional(),
  ownTabs,
  emulations,
});
export type WireReply = z.infer<typeof replySchema>;

/** Progress from 0 to 1, or whether the call may have changed something in the browser by now. */
const noteSchema = z.union([z.number(), z.object({ sent: z.boolean() })]);
export type CallNote = z.infer<typeof noteSchema>;

const introduction = z.object({
  session: sessionSchema.optional(),
  /** How the tabs that this client opens are to be rendered. */
  newTabs: emulationSchema.optional(),
  /** The caller is the process that runs this private browser, and answers `keeperCalls`. */
  isKeeper: z.boolean().optional(),
});
export type Introduction = z.infer<typeof introduction>;

/** Whether a token had cookies to give to the browser. */
const signInState = z.enum(['restored', 'expired', 'none']);
export type SignInState = z.infer<typeof signInState>;

/** The tokens whose sign-ins a session has left in the vault. */
const sealedSignIns = z.object({ signedIn: z.array(z.string()), warnings: z.array(z.string()) });
export type SealedSignIns = z.infer<typeof sealedSignIns>;

/** What a private browser's host asks of the keeper, the process that runs the browser. */
export const keeperCalls = {
  emulateInFirefox: { params: z.object({ tab: tabId, settings: emulationSchema }), result: z.void() },
  /** From now on, the keeper gives the host `SEAL_MS` to exit before it ends the browser. */
  expectSealing: { params: z.object({}), result: z.void() },
  readCookies: { params: z.object({ origins: z.array(z.string()) }), result: z.array(cookieSchema) },
  setCookies: { params: z.object({ cookies: z.array(cookieSchema) }), result: z.void() },
};

export type Keeper = Caller<typeof keeperCalls>;

/** What the host tells the client of a session, or asks of it. */
export const sessionCalls = {
  endedByUser: { params: z.object({}), result: z.void() },
  readFilePiece: { params: filePieceSchema, result: z.string() },
};

/** What a client asks of the host. The host says nothing until `hello` has brought its token. */
export const clientCalls = {
  hello: {
    params: introduction.extend({ token: z.string() }),
    result: statusSchema,
  },
  tool: {
    params: z.object({
      name: z.string(),
      input: z.unknown().optional(),
      /** Which image to send back: the whole one, one within a model's limits, or none. */
      image: z.enum(['full', 'inline', 'none']),
      files: z.array(uploadFileSchema).optional(),
    }),
    note: noteSchema,
    result: replySchema,
  },
  /** The session is about to end. Answers once its typing has its frame. */
  leave: { params: z.object({}), result: z.void() },
  /** Gives a new private browser the cookies that are sealed with a token. */
  restoreSignIn: { params: z.object({ token: z.string() }), result: signInState },
  /** A private session has ended. The host also seals by itself when its client has gone. */
  sealSignIns: { params: z.object({}), result: sealedSignIns },
  ...debugCalls,
};
