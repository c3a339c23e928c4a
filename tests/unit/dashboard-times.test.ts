import { afterAll, expect, test, vi } from 'vitest';

// The module reads the time zone as it loads.
vi.stubEnv('TZ', 'Europe/Berlin');
const { dayOf } = await import('../../extension/ui/dashboard/model/times.ts');
afterAll(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test.each([
  ['23 hours', '2026-03-30T00:30+02:00', '2026-03-29T12:00+02:00'],
  ['25 hours', '2026-10-25T23:30+01:00', '2026-10-24T12:00+02:00'],
])('the day before is Yesterday, also around a day of %s', (_, now, yesterday) => {
  vi.setSystemTime(new Date(now));
  expect(dayOf(yesterday)).toBe('Yesterday');
});
