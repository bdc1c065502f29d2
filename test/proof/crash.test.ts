import { expect, test } from "vitest";
import type { BehaviourOptions } from "../../local/sandbox/behaviour.ts";
import { SEARCH_MS } from "../../shared/engine/timing.ts";
import { type Crashes, live } from "./crash-life.ts";
import { SERVER, SERVICE, type Story } from "./crash-stacks.ts";
import type { Aftermath } from "./invocation.ts";

const FULL = Boolean(process.env.HEARTH_TEST_FULL);
const TIMEOUT_MS = 900_000;

interface Sweep {
  readonly story: Story;
  readonly aftermath: Aftermath;
  readonly behaviour?: BehaviourOptions;
  readonly only?: RegExp;
  /** How many lives the quick form spreads over the points. */
  readonly quick?: number;
}

/** Life number n dies at the nth point of each of its four operations. */
async function sweep(title: string, { story, aftermath, behaviour, only = /./, quick = 1 }: Sweep) {
  const { outcomes: expected } = await live(story, { behaviour });
  const points = expected.map((outcome) =>
    outcome.points.filter((point) => !point.startsWith("resume") && only.test(point)),
  );
  const lives = FULL ? Math.max(...points.map(({ length }) => length)) : quick;
  let [count, repeats] = [0, 0];
  for (let n = 0; n < lives; n++) {
    const at = points.map((all) => all.slice(FULL ? n : Math.floor(((n + 0.5) * all.length) / lives)).slice(0, 1));
    count += at.flat().length;
    repeats += Number(await liveOnBothClouds(story, behaviour, { at, aftermath, expected }));
  }
  console.log(`${title}: ${count} of ${points.flat().length} crash points`);
  expect(count).toBeGreaterThan(0);
  return repeats;
}

/** The two differ only if a token is sent twice. Says whether one was. */
async function liveOnBothClouds(story: Story, behaviour: BehaviourOptions | undefined, crashes: Crashes) {
  const { repeatedToken } = await live(story, { behaviour, ignoresClientToken: true }, crashes);
  if (repeatedToken) await live(story, { behaviour }, crashes);
  return repeatedToken;
}

test.for<[string, Sweep]>([
  ["a server, when the task is retried", { story: SERVER, aftermath: "retry", quick: 2 }],
  ["a server, when the execution dies", { story: SERVER, aftermath: "outage", quick: 2 }],
])("%s, survives a crash at every point", { timeout: TIMEOUT_MS }, async ([title, options]) => {
  await sweep(title, options);
});

test.runIf(FULL)("a service survives a crash at every point", { timeout: TIMEOUT_MS }, async () => {
  await sweep("a service, when the execution dies", { story: SERVICE, aftermath: "outage" });
});

test("what a lost create made is removed, though Describe shows it only after the second try", {
  timeout: TIMEOUT_MS,
}, async () => {
  const repeats = await sweep("a server, when Describe lags", {
    story: SERVER,
    aftermath: "timeout",
    behaviour: { describeLagMs: 8 * SEARCH_MS },
    only: FULL ? /^worker after (Create|Run|Allocate)/ : /^worker after CreateVolume/,
  });
  expect(repeats).toBeGreaterThan(0);
});

test("a crash at either end of an operation leaves no name, mark or report behind", async () => {
  const { outcomes: expected } = await live(SERVER, {});
  const last = (i: number) =>
    expected[i]?.points.filter((point) => point.includes("after journal.append")).slice(-1) ?? [];
  const at = [["api after catalog.reserve #1"], last(1), ["api after catalog.markPending #1"], last(3)];
  await live(SERVER, {}, { at, aftermath: "outage", expected });
});

test.runIf(FULL)("resume survives a crash at each of its own writes", { timeout: TIMEOUT_MS }, async () => {
  const { outcomes: expected } = await live(SERVER, {});
  const first = "worker before inbox.post #1";
  const { outcomes } = await live(SERVER, {}, { at: [[], [first]], aftermath: "outage", expected });
  const points = outcomes[1]?.points.filter((point) => point.startsWith("resume")) ?? [];
  for (const point of points) await live(SERVER, {}, { at: [[], [first, point]], aftermath: "outage", expected });
  console.log(`resume: ${points.length} crash points`);
  expect(points).toContain("resume before executions.start #1");
});
