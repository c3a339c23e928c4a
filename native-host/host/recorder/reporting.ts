import { failureOf } from '../../../protocol/rpc/errors.ts';

/** Turns a failure to store into a warning. */
export function reporting<T>(storing: Promise<T>, warnings: string[]): Promise<T | undefined> {
  return storing.catch((error) => {
    const warning = `This was done, but the audit trail did not get it. ${failureOf(error).message}`;
    if (!warnings.includes(warning)) warnings.push(warning);
    return undefined;
  });
}
