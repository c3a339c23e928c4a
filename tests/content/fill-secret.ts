/** Runs in a page that has write-secret.ts as `secrets`. Fills as the background has it done, less the real keys. */
export function installFillSecret(trusted) {
  globalThis.fillSecret = async (field, destination, value) => {
    const steps = secrets.writeSecret(field, { destination, value, trusted }, AbortSignal.timeout(60_000));
    for (;;) {
      const { done, value: step } = await steps.next();
      if (done) return step.kept;
      if (step.need === 'time') await new Promise((go) => setTimeout(go, step.ms));
    }
  };
}
