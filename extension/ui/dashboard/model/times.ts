const MINUTES = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const SECONDS = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' });

export const clockTime = (timestamp: string): string => MINUTES.format(new Date(timestamp));
export const exactTime = (timestamp: string): string => SECONDS.format(new Date(timestamp));

export function dayOf(timestamp: string): string {
  const day = DAY.format(new Date(timestamp));
  if (day === DAY.format()) return 'Today';
  // A day on which the clocks change has 23 or 25 hours.
  const yesterday = new Date();
  yesterday.setDate(yesterday.getDate() - 1);
  return day === DAY.format(yesterday) ? 'Yesterday' : day;
}

/** Such as 1:07, or 2:01:07. */
export function elapsed(from: string, to: string): string {
  const total = Math.max(0, Math.floor((Date.parse(to) - Date.parse(from)) / 1000));
  const [hours, minutes] = [Math.floor(total / 3600), Math.floor(total / 60) % 60];
  const two = (count: number): string => `${count}`.padStart(2, '0');
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(total % 60)}`;
}
