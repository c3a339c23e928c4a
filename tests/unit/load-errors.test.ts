import { expect, test } from 'vitest';
import { attachmentName } from '../../extension/background/tab/download-names.ts';
import { errorName, waitsForUser, whyNotLoaded } from '../../extension/background/tab/load-errors.ts';

test.each([
  ['net::ERR_NAME_NOT_RESOLVED', 'Error code 2152398878', /DNS/, false],
  ['net::ERR_CONNECTION_REFUSED', 'Error code 2152398861', /refused/, false],
  ['net::ERR_TOO_MANY_REDIRECTS', 'Error code 2152398879', /loop/, false],
  ['net::ERR_UNSAFE_PORT', 'Error code 2152398867', /port/, false],
  ['net::ERR_SSL_PROTOCOL_ERROR', 'Error code 2153394151', /use http:/, false],
  ['net::ERR_CERT_AUTHORITY_INVALID', 'Error code 2153398258', /certificate/, true],
  ['net::ERR_CERT_COMMON_NAME_INVALID', 'Error code 2153394164', /certificate/, true],
  ['net::ERR_CERT_DATE_INVALID', 'Error code 2153390069', /certificate/, true],
])("%s and Firefox's %s are put into the same words", (chrome, firefox, words, waits) => {
  for (const error of [chrome, firefox].map(errorName))
    expect([whyNotLoaded({ error }), waitsForUser(error)]).toEqual([expect.stringMatching(words), waits]);
});

test.each([
  ['attachment; filename="a \\"b\\"; c.csv"', 'a "b"; c.csv'],
  ["Attachment; filename=plain.csv; filename*=UTF-8''K%C3%B6ln.csv", 'Köln.csv'],
  ['attachment', '100% done.zip'],
  ['inline; filename="page.html"', undefined],
])('the header %s names its file', (header, name) => {
  expect(attachmentName(header, 'http://localhost/files/100%25%20done.zip?v=2')).toBe(name);
});
