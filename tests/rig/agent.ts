import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** The official MCP client on `tabshot mcp`. */
export async function connectAgent(cli, env, { name = 'test agent', cwd, ...options } = {}) {
  const transport = new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp'], env, cwd });
  const client = new Client({ name, version: '1' }, options);
  await client.connect(transport);
  /** Every text that the server has answered. */
  const transcript = [];

  async function raw(tool, args = {}, requestOptions = {}) {
    const { content, isError } = await client.callTool(
      { name: tool, arguments: args },
      { timeout: 120_000, ...requestOptions },
    );
    transcript.push(content[0].text);
    const block = content.find(({ type }) => type === 'image');
    const image = block ? { image: Buffer.from(block.data, 'base64'), mimeType: block.mimeType } : {};
    return { isError, answer: { ...JSON.parse(content[0].text), ...image } };
  }

  return {
    client,
    transcript,
    pid: transport.pid,
    /** A tool's answer, with its `image` as bytes. Throws on an error. */
    async call(tool, args, requestOptions) {
      const { isError, answer } = await raw(tool, args, requestOptions);
      if (isError)
        throw Object.assign(new Error(`${tool}: ${answer.error.code}: ${answer.error.message}`), {
          code: answer.error.code,
        });
      return answer;
    },
    /** The `{code, message}` of a call that must fail. */
    async fails(tool, args, requestOptions) {
      const { isError, answer } = await raw(tool, args, requestOptions);
      if (!isError) throw new Error(`${tool} succeeded: ${transcript.at(-1).slice(0, 300)}`);
      return answer.error;
    },
    close: () => client.close(),
  };
}
