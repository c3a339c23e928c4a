// `look: true`: a call that changes a tab also pictures its viewport, before the tab's next call comes in.
import * as z from 'zod';
import { failureSchema } from '../rpc/contract.ts';
import { captureCalls } from './capture.ts';

const { params, result: viewportShot } = captureCalls.captureViewport;

export const lookRequestSchema = params.pick({ sizing: true, format: true, quality: true });
export type LookRequest = z.infer<typeof lookRequestSchema>;

/**
 * What was done stays done, so a picture that cannot be had does not fail its call. A result has neither when the tab
 * has closed, shows a dialog, or was a new one that was not kept. The image may be a PNG whatever was asked for.
 */
export const lookedSchema = z.union([z.object({ shot: viewportShot }), z.object({ failure: failureSchema })]);
export type Looked = z.infer<typeof lookedSchema>;
