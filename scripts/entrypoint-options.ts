// WXT reads an entry point's options by running the file without its `main` and the imports that only `main` uses. It
// picks the file with a regular expression made from the unescaped path, which fails in a folder like "tabshot (1)".
import { build, type Plugin } from 'esbuild';

const onlyDefinitions: Plugin = {
  name: 'only-definitions',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === 'entry-point' || path.startsWith('wxt/utils/define-') ? undefined : { path, namespace: 'left-out' },
    );
    bundler.onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: 'module.exports = {}' }));
  },
};

/** Takes the place of WXT's reader. Every import but WXT's own is left out, so options must be written in the file. */
export function readEntrypointOptions(paths: string[]): Promise<Record<string, unknown>[]> {
  return Promise.all(
    paths.map(async (path) => {
      const { outputFiles } = await build({
        entryPoints: [path],
        bundle: true,
        format: 'esm',
        write: false,
        plugins: [onlyDefinitions],
      });
      return (await import(`data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? '')}`)).default;
    }),
  );
}
