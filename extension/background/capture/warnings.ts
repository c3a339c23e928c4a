export const WARNINGS = {
  opaque: 'Firefox cannot leave out the white backdrop, so the image is not transparent.',
  limit: 'The picture was cut at the limit of 48 viewports or 16,384 px. Use fullPage with part to see the rest.',
  endless: 'The page keeps growing as it is scrolled, so the picture was cut.',
  widened: 'The page grew wider during the capture, so its side was cut. Capture it again.',
  unreachable: 'Part of the subject cannot be scrolled into view, so the picture was cut.',
  belowPanel: 'The page goes on a little below the panel that scrolls, and that part was cut.',
  moving: 'The page kept moving, so parts of the picture may not line up.',
  several: (count: number): string => `${count} elements match the target, and this is the first. Use nth for another.`,
} as const;
