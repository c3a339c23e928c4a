// Builds dist/: the host, the CLI and the library with its types, and the extension for each browser.
// `host` or `extension` as an argument builds only that half.
import { execFileSync } from 'node:child_process';
import { chmod, cp, rm, writeFile } from 'node:fs/promises';
import { type BuildOptions, build as bundle, type Plugin } from 'esbuild';
import manifest from '../package.json';
import { BUILD_STAMP, sourcesDigest } from './sources.mjs';

const FOR_NODE: BuildOptions = {
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // zod is a dependency for the library's types. Bundled, it loads several times faster.
  external: Object.keys(manifest.dependencies).filter((name) => name !== 'zod'),
  // commander is CommonJS and requires Node's own modules.
  banner: {
    js: "import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url);",
  },
};

/** The MCP SDK is larger than all of the CLI, and only one command needs it. */
const mcpApart: Plugin = {
  name: 'mcp-apart',
  setup: (build) =>
    build.onResolve({ filter: /^\.\.\/mcp\/server\.ts$/ }, () => ({ path: './mcp.js', external: true })),
};

async function buildHost(): Promise<void> {
  await rm('dist/chunks', { recursive: true, force: true });
  // The CLI is one file, as Node takes a millisecond or two for each that it loads.
  await bundle({
    ...FOR_NODE,
    entryPoints: { cli: 'native-host/clients/cli/main.ts' },
    minify: true,
    plugins: [mcpApart],
  });
  await bundle({
    ...FOR_NODE,
    entryPoints: {
      mcp: 'native-host/clients/mcp/server.ts',
      host: 'native-host/host/main.ts',
      keeper: 'native-host/private-browser/keeper.ts',
      index: 'native-host/clients/library/index.ts',
    },
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  });
  await chmod('dist/cli.js', 0o755);
  await rm('dist/types', { recursive: true, force: true });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'native-host/clients/library'], {
    stdio: 'inherit',
  });
}

async function buildExtensions(): Promise<void> {
  const { build } = await import('wxt');
  for (const browser of ['chrome', 'firefox']) {
    await build({ browser });
    await rm(`dist/extension/${browser}`, { recursive: true, force: true });
    await cp(`.output/${browser}-mv3`, `dist/extension/${browser}`, { recursive: true });
  }
}

const only = process.argv[2];
const digest = sourcesDigest();
await rm(BUILD_STAMP, { force: true });
if (only !== 'extension') await buildHost();
if (only !== 'host') await buildExtensions();
if (!only) await writeFile(BUILD_STAMP, digest);
