interface ImportMetaEnv {
  /** Set by WXT for each build, so the other browser's code is left out. */
  readonly FIREFOX: boolean;
}
