/** Settings for a property test that drives whole stacks. For a longer search, set these two variables. */
export const seeded = (numRuns: number) => ({
  seed: Number(process.env.HEARTH_TEST_SEED ?? 4),
  numRuns: numRuns * Number(process.env.HEARTH_TEST_EFFORT ?? 1),
  endOnFailure: true,
});
