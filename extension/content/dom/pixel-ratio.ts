/** By how much an emulated phone has scaled the page to fit its screen. It is 1 for a page that the user has pinched. */
export function fitScale(): number {
  const { width = 0, scale = 1 } = visualViewport ?? {};
  return width >= innerWidth - 1 ? scale : 1;
}

/** Device pixels per CSS pixel. */
export const pixelRatio = (): number => devicePixelRatio * fitScale();
