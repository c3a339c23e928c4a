import * as z from 'zod';
import { emulationSchema } from '../../protocol/model/emulation.ts';
import { clientTool } from './tool.ts';

export const browserList = clientTool({
  name: 'browser_list',
  description: "List the user's connected browsers. Needed only to choose among several with session_start.",
  input: z.strictObject({}),
  readOnly: true,
  reach: 'client',
  run: async (_input, client) => ({ answer: { browsers: await client.browsers() } }),
});

const { viewport, scale, colorScheme } = emulationSchema.shape;

export const sessionStart = clientTool({
  name: 'session_start',
  description:
    'End this session and start another. Needed only to choose a browser, or for a private one: a throwaway browser with no logins, which takes 1 to 5 s to start.',
  input: z
    .strictObject({
      browser: z
        .string()
        .trim()
        .toLowerCase()
        .min(1)
        .optional()
        .describe('A name or id from browser_list; with private, an installed one such as chrome or firefox'),
      private: z.boolean().default(false),
      headed: z.boolean().optional().describe('With private: show its window'),
      signedIn: z
        .string()
        .min(1)
        .max(200)
        .optional()
        .describe('With private: a token from vault_list. Starts with its sign-in, and can see.'),
      viewport: viewport.describe('With private'),
      scale: scale.describe('With private: device pixels per CSS pixel'),
      colorScheme: colorScheme.describe('With private'),
    })
    .refine(
      (input) => input.private || !(input.headed || input.viewport || input.scale || input.colorScheme),
      "headed, viewport, scale and colorScheme need private: true; in the user's own Chrome, use page_emulate",
    )
    .refine((input) => input.private || !input.signedIn, 'signedIn needs private: true'),
  readOnly: false,
  reach: 'client',
  run: async (input, client, signal) => ({ answer: await client.start(input, signal) }),
});

export const sessionEnd = clientTool({
  name: 'session_end',
  description: "End the session. A private browser is closed and erased; tabs in the user's browser stay open.",
  input: z.strictObject({}),
  readOnly: false,
  reach: 'client',
  run: async (_input, client) => ({ answer: await client.end() }),
});
