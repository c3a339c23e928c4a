import * as z from 'zod';

const side = z.int().min(200).max(4096);

/** How a tab is to be rendered. What is left out stays as the browser has it. */
export const emulationSchema = z.object({
  viewport: z.strictObject({ width: side, height: side }).optional(),
  /** Device pixels per CSS pixel. */
  scale: z.number().min(0.5).max(4).optional(),
  mobile: z.boolean().optional(),
  colorScheme: z.enum(['light', 'dark']).optional(),
});
export type Emulation = z.infer<typeof emulationSchema>;

/** An emulation, with the name under which `keepEmulations` keeps it. */
export const ownedEmulationSchema = z.object({ owner: z.string(), settings: emulationSchema });
export type OwnedEmulation = z.infer<typeof ownedEmulationSchema>;
