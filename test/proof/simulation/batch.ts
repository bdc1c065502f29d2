import { simulate } from "./run.ts";
import { add, type Tally } from "./tally.ts";

export interface Outcome {
  readonly tally: Tally;
  readonly failed: number[];
}

/** Prints each failure as it comes. */
export async function simulateAll(seeds: readonly number[]): Promise<Outcome> {
  const outcome: Outcome = { tally: {}, failed: [] };
  for (const seed of seeds) {
    try {
      add(outcome.tally, await simulate(seed));
    } catch (error) {
      outcome.failed.push(seed);
      console.error(`Seed ${seed} failed. Replay it with: npm run simulate -- 1 ${seed}\n${error}\n`);
    }
  }
  return outcome;
}
