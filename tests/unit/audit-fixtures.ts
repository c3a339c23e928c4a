import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { onTestFinished, vi } from 'vitest';
import { sessionEvents } from '../../native-host/audit/events.ts';

/** Points this process at a new, empty home for the length of the test. */
export function freshHome(config) {
  const home = mkdtempSync(join(tmpdir(), 'tabshot-trail-'));
  vi.stubEnv('TABSHOT_HOME', home);
  if (config) writeFileSync(join(home, 'config.json'), JSON.stringify(config));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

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

export async function eventsOf(id) {
  const events = [];
  for await (const stored of sessionEvents(id)) events.push(stored);
  return events;
}

/** Every byte of the database and its journal files. */
export const bytesOnDisk = (home) => Buffer.concat(readdirSync(home).map((name) => readFileSync(join(home, name))));
