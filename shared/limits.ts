/** Every limit on what a user may send. `docs/limits.md` lists them. */
export const LIMITS = {
  requestBytes: 4 * 1024 * 1024,
  resourcesPerRootStack: 10_000,
  nestingDepth: 10,
} as const;
