/** Loaded on use, so that clients, which import the tools for their schemas, start without the vocabulary. */
export const darkTargets = (): Promise<typeof import('./targets.ts')> => import('./targets.ts');
