import type { Command } from 'commander';
import { failureOf, TabshotError } from '../../../protocol/rpc/errors.ts';
import { errnoOf, makePrivateDir } from '../../home/files.ts';
import type { StartOptions } from '../../tools/context.ts';
import { nameOf, urlOf } from './address.ts';
import { type ListedAddress, readAddressList } from './address-list.ts';
import {
  addCaptureOptions,
  emulationOf,
  type Flags,
  repeated,
  screenshotInput,
  withOutputResolved,
} from './capture-options.ts';
import { type Captured, capturePage, httpErrorOf } from './capture-page.ts';
import { print, printJson, tell, withProgressBar } from './terminal.ts';
import { withClient } from './with-client.ts';

function usageFault(flags: Flags, count: number): string | undefined {
  if (count && flags.tab !== undefined) return 'give a URL or --tab, not both';
  if (!count && flags.private) return '--private needs a URL';
  if (!count && flags.fail) return '--fail needs a URL';
  if (count > 1 && flags.output) return '-o names one file; for several addresses use --out-dir';
  if (count > 1 && flags.filename !== undefined) return '--filename names one file, and there are several addresses';
  if (flags.output === '-' && flags.json) return '--json and -o - cannot share stdout';
  if (flags.output === '-' && process.stdout.isTTY) return '-o - would print an image to the terminal';
  return undefined;
}

function startOptions(flags: Flags, opensTabs: boolean): StartOptions {
  return { browser: flags.browser, private: flags.private, ...(opensTabs && emulationOf(flags)) };
}

/** `address` is given when there are several, so that each message says which it is about. */
function report(captured: Captured, { json }: Flags, address?: string): void {
  const { savedTo, truncated, warnings, status } = captured;
  const all = truncated && !warnings.length ? ['The picture was cut short.'] : warnings;
  for (const warning of all.filter((text) => !json || text === httpErrorOf(status))) {
    tell(`warning: ${address ? `${address}: ` : ''}${warning}`);
  }
  if (json) printJson({ address, ...captured });
  else if (savedTo) print(savedTo);
}

async function captureOne(address: string | undefined, flags: Flags): Promise<void> {
  const url = address && (await urlOf(address));
  const name = url && flags.outDir ? nameOf(url) : undefined;
  const captured = await withClient(startOptions(flags, Boolean(url)), (client, signal) =>
    withProgressBar('Capturing', (progress) =>
      capturePage({ client, flags, url, name, isLastInBrowser: flags.private, signal, progress }),
    ),
  );
  report(captured, flags);
}

function reportFailure(error: unknown, { text, place }: ListedAddress, { json }: Flags): void {
  const failure = failureOf(error);
  if (json) printJson({ address: text, error: failure });
  tell(`tabshot: ${text}${place ? ` (${place})` : ''}: ${failure.code}: ${failure.message}`);
  process.exitCode = 1;
}

/** A failure is reported and the rest go on, unless the user interrupts or the browser has gone for good. */
async function captureEach(addresses: ListedAddress[], flags: Flags): Promise<void> {
  const pages: (ListedAddress & { url: string })[] = [];
  for (const address of addresses) {
    try {
      if (address.fault) throw new TabshotError('INVALID_INPUT', address.fault);
      pages.push({ ...address, url: await urlOf(address.text) });
    } catch (error) {
      reportFailure(error, address, flags);
    }
  }
  if (!pages.length) return;
  await withClient(startOptions(flags, true), async (client, signal) => {
    let timesWithoutBrowser = 0;
    for (const [index, page] of pages.entries()) {
      const { url, text } = page;
      try {
        const captured = await withProgressBar(
          `Capturing ${index + 1}/${pages.length}`,
          (progress) => capturePage({ client, flags, url, name: nameOf(url), signal, progress }),
          { atOnce: true },
        );
        report(captured, flags, text);
        timesWithoutBrowser = 0;
      } catch (error) {
        const { code, message } = failureOf(error);
        if (signal.aborted || (code === 'NO_BROWSER' && ++timesWithoutBrowser > 1)) {
          throw new TabshotError(code, `${message} ${text} and the addresses after it were not captured.`);
        }
        reportFailure(error, page, flags);
      }
    }
  });
}

async function run(typed: string[], given: Flags, command: Command): Promise<void> {
  const flags = withOutputResolved(given);
  const addresses = [...typed.map((text) => ({ text })), ...(flags.from ? await readAddressList(flags.from) : [])];
  // Bad usage is named before a browser is started.
  const fault = usageFault(flags, addresses.length);
  if (fault) command.error(`error: ${fault}`);
  screenshotInput(flags);
  emulationOf(flags);
  if (flags.outDir) {
    await makePrivateDir(flags.outDir).catch((error) => {
      throw new TabshotError('SAVE_FAILED', `Could not make the folder ${flags.outDir} (${errnoOf(error)}).`);
    });
  }
  await (flags.from || typed.length > 1 ? captureEach(addresses, flags) : captureOne(typed[0], flags));
}

export function addCaptureCommand(program: Command): void {
  const command = program
    .command('capture')
    .description('save pictures of addresses, local files or an open tab, and print their paths')
    .argument('[address...]', 'a URL or an HTML file, opened behind your tab and closed again', repeated, []);
  addCaptureOptions(command).action(run);
}
