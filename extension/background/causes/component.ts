// The component that has made an element. Development builds of React, Vue and Svelte note it on the element, where only
// a script of the page's own world can read it.
import browser from 'webextension-polyfill';
import * as z from 'zod';
import type { Inspection } from '../../../protocol/model/inspection.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { Inspected } from '../../messages/inspect-calls.ts';
import { SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import { fileName } from '../sources/rule-places.ts';
import type { SourceFiles } from '../sources/source-files.ts';

/** The page's own, in the function below that runs there. */
declare const document: object;

/** It comes from the page. React from version 19 gives no file, but a place in the script that was built of it. */
const noteSchema = z.object({
  name: z.string().max(200).nullish(),
  file: z.string().max(1000).nullish(),
  line: z.int().nullish(),
  builtColumn: z.int().nullish(),
});

function readNote(path: number[]): object | undefined {
  const get = (from: unknown, ...keys: (string | number)[]): unknown =>
    keys.reduce((at, key) => (at ? Reflect.get(Object(at), key) : undefined), from);
  function ofReact(fiber: unknown): object | undefined {
    // An element that a library has made goes by the place where the app's own code uses that.
    for (let at = fiber, steps = 0; at && steps < 50; at = get(at, '_debugOwner'), steps++) {
      const type = get(at, '_debugOwner', 'type');
      const name =
        get(type, 'displayName') ?? get(type, 'name') ?? get(type, 'render', 'name') ?? get(at, '_debugOwner', 'name');
      const places = `${get(at, '_debugStack', 'stack')}`.matchAll(/(\w[\w-]*:\/\/\S+):(\d+):(\d+)/g);
      const [, [, built, line, column] = []] = places;
      const file = get(at, '_debugSource', 'fileName') ?? built;
      if (file && !`${file}`.includes('/node_modules/'))
        return built ? { name, file, line: Number(line), builtColumn: Number(column) } : { name, file };
    }
    return undefined;
  }
  let element = path.reduce(
    (at: unknown, step) => (step < 0 ? get(at, 'shadowRoot') : get(at, 'children', step)),
    document,
  );
  for (; element; element = get(element, 'parentElement')) {
    const fiber = Object.keys(Object(element)).find((key) => key.startsWith('__reactFiber$'));
    const [vue, svelte] = [get(element, '__vueParentComponent', 'type'), get(element, '__svelte_meta', 'loc')];
    if (fiber) return ofReact(get(element, fiber));
    if (vue) return { name: get(vue, 'name') ?? get(vue, '__name'), file: get(vue, '__file') };
    if (svelte) return { file: get(svelte, 'file'), line: get(svelte, 'line') };
  }
  return undefined;
}

export async function componentOf(
  target: { tabId: number; frameIds: number[] },
  { path, url }: Inspected,
  files: SourceFiles,
): Promise<Inspection['component']> {
  const asking = browser.scripting.executeScript({
    target,
    world: 'MAIN',
    injectImmediately: true,
    func: readNote,
    args: [path],
  });
  const [answer] = (await within(SIDE_ANSWER_MS, asking).catch(ignoring('the frame takes no script'))) ?? [];
  const { name, file, line, builtColumn } = noteSchema.safeParse(answer?.result).data ?? {};
  if (!file) return undefined;
  const place = builtColumn
    ? await files.original({ url: file, line: line ?? 0, column: builtColumn })
    : { url: file, line };
  const source = fileName(place?.url ?? file, url);
  return {
    name: name || source.replace(/^.*\/|\.\w+$/g, ''),
    source: place?.line ? `${source}:${place.line}` : source,
  };
}
