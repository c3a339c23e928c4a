/** What a picture's answer says of a page that did not come to rest. */
export const UNFINISHED = {
  fonts: 'A web font had not arrived, so some text may be missing or in another font.',
  images: 'Some images had not loaded.',
  loading: 'The page was still loading content.',
  staleCanvas: 'Firefox draws few frames in a hidden tab, so a canvas may be stale.',
  noFrames:
    'Firefox does not render a minimised window, or a frame from another site in a hidden tab, so content that waits to be seen may be missing.',
  slowScripts:
    'Firefox slows the scripts of a hidden tab, and something in the page stayed blank. If it matters, show the tab.',
} as const;
