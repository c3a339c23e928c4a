import * as z from 'zod';
import { controlStateSchema, questionSchema, siteAnswerSchema } from '../../protocol/calls/control.ts';

export const UI_PORT = 'ui';
/** The page that asks the user about a site. */
export const ASK_PAGE = '/ask.html';

/** With `for-agent` nothing is saved: the person points at elements, which then wait for an agent. */
export const CAPTURE_KINDS = ['visible', 'full-page', 'element', 'for-agent'] as const;
export type CaptureKind = (typeof CAPTURE_KINDS)[number];

const lastCapture = z.discriminatedUnion('state', [
  z.object({ state: z.literal('picking') }),
  z.object({ state: z.literal('running'), progress: z.number() }),
  z.object({ state: z.literal('saved'), savedTo: z.string(), warnings: z.array(z.string()) }),
  z.object({ state: z.literal('failed'), message: z.string() }),
]);
export type LastCapture = z.infer<typeof lastCapture>;

const watched = z.object({
  tab: z.int(),
  title: z.string(),
  byGroup: z.boolean(),
  /** The tab is on a site in `blockedHosts` just now. */
  blocked: z.boolean(),
  /** The tab shows something other than a web page just now. */
  outOfReach: z.boolean(),
  leftOut: z.int(),
  fault: z.string().optional(),
});
export type Watched = z.infer<typeof watched>;

const session = z.object({
  id: z.int(),
  agent: z.string(),
  tabs: z.array(z.object({ tab: z.int(), title: z.string() })),
});

const waitingQuestion = questionSchema.extend({ id: z.string() });
export type WaitingQuestion = z.infer<typeof waitingQuestion>;

const status = controlStateSchema.extend({
  /** The user is shown the first. */
  questions: z.array(waitingQuestion),
  sessions: z.array(session),
  link: z.discriminatedUnion('state', [
    z.object({ state: z.literal('connecting') }),
    z.object({ state: z.literal('connected'), private: z.boolean(), mismatch: z.string().optional() }),
    z.object({ state: z.literal('lost'), cause: z.string() }),
  ]),
  allSites: z.boolean(),
  capture: lastCapture.optional(),
  watched: z.array(watched),
});
export type Status = z.infer<typeof status>;

/** What the popup and the dashboard ask of the background. It relays their other calls to the host. */
export const uiCalls = {
  /** Never answers: it sends the status now and at each change. A failure that was shown goes when the call ends. */
  watchStatus: { params: z.object({ showsCapture: z.boolean().optional() }), note: status, result: z.void() },
  /** Answers at once, as the popup may close. The outcome comes with the status. */
  startCapture: { params: z.object({ kind: z.enum(CAPTURE_KINDS) }), result: z.void() },
  answerQuestion: { params: z.object({ id: z.string(), answer: siteAnswerSchema }), result: z.void() },
  /** Brings the question that waits to the front. */
  showQuestion: { params: z.object({}), result: z.void() },
  /** With no host, a pause is kept for the next one. */
  setPaused: { params: z.boolean(), result: z.void() },
  /** Starts or stops recording a tab: by default the one in front. */
  record: { params: z.object({ on: z.boolean(), tab: z.int().optional() }), result: z.void() },
};

export const POPUP_SHOTS_PORT = 'popup-shots';

/**
 * What the background asks of the popup. Chrome allows two pictures of the tab in front each second, but does not count
 * those that the popup takes in the seconds after the person has pressed a button in it.
 */
export const popupShotCalls = {
  /** A data URL of the window's tab in front, or null once the press is too long ago. */
  shoot: {
    params: z.object({ windowId: z.int(), format: z.enum(['jpeg', 'png']), quality: z.number() }),
    result: z.string().nullable(),
  },
};
