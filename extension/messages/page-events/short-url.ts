/** A `data:` URL holds the whole file, and its start is enough to know it again. */
export const shortUrl = (url: string): string => url.replace(/#.*/s, '').slice(0, 2000);
