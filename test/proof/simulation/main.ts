// Usage: npm run simulate -- [COUNT] [FIRST_SEED]. A single run prints all that happens in it.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { type Outcome, simulateAll } from "./batch.ts";
import { simulate } from "./run.ts";
import { add, neverHappened, type Tally } from "./tally.ts";

/** In this many runs, every kind of fault and action must have happened. */
const ENOUGH_RUNS = 200;

async function share(seeds: number[]): Promise<void> {
  const threads = availableParallelism();
  const outcomes = await Promise.all(
    Array.from({ length: threads }, async (_, thread): Promise<Outcome> => {
      const worker = new Worker(new URL(import.meta.url), {
        workerData: seeds.filter((_, i) => i % threads === thread),
      });
      return (await once(worker, "message"))[0];
    }),
  );
  const tally: Tally = {};
  for (const outcome of outcomes) add(tally, outcome.tally);
  const failures = outcomes.flatMap((outcome) => outcome.failed);
  const missing = seeds.length >= ENOUGH_RUNS ? neverHappened(tally) : [];
  for (const what of Object.keys(tally).sort()) console.log(`${String(tally[what]).padStart(8)}  ${what}`);
  for (const what of missing) console.error(`Never happened: ${what}`);
  console.log(`${seeds.length} runs from seed ${seeds[0]}, ${failures.length} failed`);
  if (failures.length + missing.length > 0) process.exitCode = 1;
}

const [count = 10_000, first = 1] = process.argv.slice(2).map(Number);
if (!isMainThread) parentPort?.postMessage(await simulateAll(workerData));
else if (!Number.isInteger(count) || count < 1 || !Number.isInteger(first)) {
  console.error("Usage: npm run simulate -- [COUNT] [FIRST_SEED], both whole numbers");
  process.exitCode = 2;
} else if (count === 1) await simulate(first, console.log);
else await share(Array.from({ length: count }, (_, i) => first + i));
