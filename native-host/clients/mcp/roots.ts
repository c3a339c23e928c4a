import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import { pathOfFileUrl } from '../local-pages.ts';

const declaresRoots = z.object({ [CLIENT_CAPABILITIES_META_KEY]: z.object({ roots: z.object({}) }) });

/** A handler returns this to have its call repeated with the roots. The SDK does that for old revisions too. */
export const askForRoots = (): InputRequiredResult =>
  inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });

/** The client's roots as folders, or undefined when it has some and must be asked first. */
export function rootsOf(server: Server, { mcpReq }: ServerContext): string[] | undefined {
  const response = inputResponse(mcpReq.inputResponses, 'roots');
  if (response.kind === 'roots') return response.roots.map(({ uri }) => pathOfFileUrl(uri));
  return server.getClientCapabilities()?.roots || declaresRoots.safeParse(mcpReq.envelope).success ? undefined : [];
}
