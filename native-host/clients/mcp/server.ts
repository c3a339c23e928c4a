import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  type InputRequiredResult,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { VERSION } from '../../../protocol/model/identity.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { failureOf } from '../../../protocol/rpc/errors.ts';
import { ALL_TOOLS, toolNamed } from '../../tools/index.ts';
import { uploadPathsIn } from '../allowed-files.ts';
import { HostClient } from '../host-client.ts';
import { fileUrlsIn } from '../local-pages.ts';
import { argumentsAsMeant } from './arguments.ts';
import { beforeClientGivesUp } from './deadline.ts';
import { INSTRUCTIONS, listedTools } from './listing.ts';
import { askForRoots, rootsOf } from './roots.ts';

function progressReporter({ mcpReq }: ServerContext): ((fraction: number) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let reported = 0;
  return (fraction) => {
    const progress = Math.round(fraction * 100);
    // MCP wants rising values, and a page that grows sets the fraction back.
    if (progress <= reported) return;
    reported = progress;
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, progress, total: 100 } })
      .catch(ignoring('the client that wanted progress has gone'));
  };
}

const namesClient = z.object({ [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }) });

/** Since revision 2026-07-28 a client names itself in each request. Before, it did so once, in the handshake. */
function clientName(server: Server, { mcpReq }: ServerContext): string | undefined {
  return (namesClient.safeParse(mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name;
}

// The low-level server, because McpServer would answer bad arguments in its own words, not with an error code.
export function createServer(): Server {
  const server = new Server(
    { name: 'tabshot', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  let name = 'MCP client';
  const client = new HostClient({ client: 'mcp', name: () => name });
  server.onclose = () => void client.end();
  server.setRequestHandler('tools/list', () => ({ tools: listedTools() }));
  server.setRequestHandler('tools/call', async ({ params }, context): Promise<CallToolResult | InputRequiredResult> => {
    name = clientName(server, context) || name;
    try {
      const tool = toolNamed(params.name, ALL_TOOLS);
      const input = argumentsAsMeant(tool, params.arguments);
      const roots = fileUrlsIn(input).length > 0 || uploadPathsIn(input) ? rootsOf(server, context) : [];
      if (!roots) {
        client.order.keepPlace(tool, input);
        return askForRoots();
      }
      const { answer, image } = await beforeClientGivesUp(tool, context.mcpReq.signal, (signal) =>
        client.call(tool, { input, image: 'inline' }, { signal, onNote: progressReporter(context), roots }),
      );
      const text = { type: 'text', text: JSON.stringify(answer) } as const;
      return { content: image ? [text, { type: 'image', ...image }] : [text] };
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: JSON.stringify({ error: failureOf(error) }) }] };
    }
  });
  return server;
}

export function serveMcp(): void {
  const handle = serveStdio(createServer);
  process.stdin.once('end', () => void handle.close());
}
