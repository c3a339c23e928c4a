import type { Target } from '../../../protocol/model/target.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { scopeOf, type TabContext } from '../../tools/tool.ts';
import { readToken } from '../../vault/store.ts';
import { CardCode } from './card-code.ts';
import { refuseOwnBrowser, startBlackout } from './start.ts';
import { resolved } from './targets.ts';

/** Types a token's value into a field. Gives the warnings. Every refusal comes before the blackout, and that before the value is sent. */
export async function fillToken(name: string, given: Target, context: TabContext): Promise<string[]> {
  const { browser, session, config, tab, signal } = context;
  refuseOwnBrowser(context);
  const token = await readToken(name);
  (browser.blackout?.cardCode ?? new CardCode()).refuseOutOfTurn(token, tab);
  const { kind, origins, frameOrigins, value } = token;
  const place = { ...scopeOf(context), allowance: { kind, origins, frameOrigins } };
  const target = browser.blackout ? await resolved(given, { ...context, blackout: browser.blackout }) : given;
  const { control, origin } = await browser.secrets.checkField({ ...place, target }, { signal });

  const blackout = await startBlackout(context);
  blackout.hold(token);
  // Not cancellable: once the value is on its way, the fill must be counted and recorded.
  signal.throwIfAborted();
  const warnings: string[] = [];
  await browser.secrets.writeSecret({ ...place, ref: control.ref, value }).catch((error) => {
    if (!hasCode(error, 'PAGE_UNRESPONSIVE')) throw error;
    warnings.push('The page has not answered since the fill: it shows a dialog or is busy. Do not repeat the fill.');
  });
  blackout.cardCode.noteFill(token, tab, (watch) => browser.secrets.untilLeft({ tab, origins }, { signal: watch }));

  for (const eventType of kind === 'cc-number' ? (['token_fill', 'spend'] as const) : (['token_fill'] as const)) {
    const entry = { tool: 'vault_fill', tab, control, eventType, page: { url: origin, title: '' } };
    if (config.audit.enabled)
      await session.recorder?.add(
        { ...entry, details: { actionType: eventType, tokenKind: kind } },
        'blackout',
        warnings,
      );
  }
  return warnings;
}
