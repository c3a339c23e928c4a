import { expect, test } from 'vitest';
import { Repeats } from '../../protocol/rpc/repeats.ts';

const picture = (letter) => letter.repeat(50_000);
const SITES = Array.from({ length: 5000 }, (_, n) => `site${n}.test`);

function channel() {
  const [sender, receiver] = [new Repeats(), new Repeats()];
  return (message, { isLost = false } = {}) => {
    const json = JSON.stringify(sender.pack(message));
    const arrived = JSON.parse(json);
    if (!isLost) receiver.unpack(arrived);
    return { size: json.length, params: arrived.params };
  };
}

test('a picture and a list cross once, and arrive whole each time', () => {
  const send = channel();
  const params = { frame: { png: picture('a'), checked: SITES }, ids: [1, 2] };
  const [first, second] = [send({ params }), send({ params: { shot: { image: picture('a') }, sites: SITES } })];
  expect([first.params, second.params]).toEqual([params, { shot: { image: picture('a') }, sites: SITES }]);
  expect(second.size).toBeLessThan(200);
  expect(second.params.sites).toBe(first.params.frame.checked);
});

test('another picture of the same length is sent, and the message that was given stays as it is', () => {
  const send = channel();
  const messages = ['a', 'b', 'b', 'a'].map((letter) => ({ params: { image: picture(letter) } }));
  expect(messages.map((message) => send(message).params.image[0])).toEqual(['a', 'b', 'b', 'a']);
  expect(messages[2].params.image).toBe(picture('b'));
});

test('after a lost message, an older picture does not stand in for the one that it had', () => {
  const send = channel();
  send({ params: { image: picture('a') } });
  send({ params: { image: picture('b') } }, { isLost: true });
  expect(send({ params: { image: picture('b') } }).params).toEqual({ image: null });
});
