import { TabshotError } from '../../protocol/errors.ts';
import type { Size } from '../../protocol/geometry.ts';
import type { Listing } from '../link/listing.ts';

export interface PrivateOptions {
  browser?: string;
  headed?: boolean;
  viewport?: Size;
}

export interface PrivateBrowser {
  listing: Listing;
  /** Ends the browser and erases its profile. Calling it again is harmless, and it never rejects. */
  close: () => Promise<void>;
}

export async function launchPrivate(_options: PrivateOptions, _signal?: AbortSignal): Promise<PrivateBrowser> {
  throw new TabshotError('NO_BROWSER', 'A private browser cannot be launched yet.');
}
