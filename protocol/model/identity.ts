import { version } from '../../package.json';

export const VERSION: string = version;

/** Rises when a host and an extension of different releases can no longer understand each other. */
export const PROTOCOL_VERSION = 3;

export const HOST_NAME = 'tabshot.host';

/** Chrome derives an extension id from this public key, so the id is the same from any folder. */
export const CHROME_PUBLIC_KEY =
  'MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA2o5bVq/cx7shXm52b28U8WWFLtLCziyFriDTvdt2iWy7Y5MCyLBVS0KMVlUndFXUrTds+HqIm8pEnrbmSA7+/hxVjMMDd60vRh5w0kSympMJI16Kf78GNO084Xp4uJEqIF/z7B6ddVIhF8RE3GleoRIBxi3XQZzLAa7dxNH7AxgPF9S1B1NYYoVAz9/io9rVg/lBvc1laMuGHw8+NBx1INNtbjO5f4rHSvDAnOQniNLu99bR7Ml/FvPZ9PyyThbWREQwJ/o2P9cd7kUjGX0g9f5j778gbAP2soake99//yZzUJrnD0Z48HPgD/5ByfxJAywgb3KME4W0e+LcOxgm2QIDAQAB';
export const CHROME_EXTENSION_ID = 'cllhidoenagngmpehpfmlbkbpkmhemid';
export const FIREFOX_EXTENSION_ID = '{81ea385e-8419-4ea6-a6c5-e1cc7ec9c5df}';

export const BROWSER_NAMES = ['chrome', 'chromium', 'edge', 'brave', 'vivaldi', 'firefox'] as const;
export type BrowserName = (typeof BROWSER_NAMES)[number];
