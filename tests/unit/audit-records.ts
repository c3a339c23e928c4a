import { randomBytes } from 'node:crypto';
import sharp from 'sharp';

export const session = (id, more) => ({
  id,
  agent: 'tester',
  browser: 'chromium',
  private: false,
  source: 'agent',
  ...more,
});

export const event = (eventType, details, more) => ({
  tabId: 7,
  url: 'https://shop.example/cart',
  title: 'Cart',
  eventType,
  eventDetails: { actionType: eventType, ...details },
  ...more,
});

export const button = (text) => ({ tag: 'BUTTON', id: null, className: null, text, type: 'submit', name: null });

/** A PNG that shares no run of bytes with any other. */
export const noise = (width = 40, height = 30) =>
  sharp(randomBytes(width * height * 3), { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();
