// Runs before each test file, and puts the judge between the handlers and all that stands in for AWS.
import { appendFileSync } from "node:fs";
import { afterAll, afterEach, expect, inject, vi } from "vitest";
import { takeVerdicts } from "./judge.ts";
import type { Json } from "./roles.ts";

const { handlers } = vi.hoisted(() => ({
  handlers: (lambda: string, factory: string) => async (original: () => Promise<Json>) => {
    const [module, { asLambda }] = [await original(), await import("./judge.ts")];
    const create = (first: Json) => asLambda(lambda, first.ports ?? first, module[factory](first));
    return { ...module, [factory]: create };
  },
}));

vi.mock("../../../functions/api/handler.ts", handlers("Api", "createApiHandler"));
vi.mock("../../../functions/schedule/handler.ts", handlers("Schedule", "createScheduleHandler"));
vi.mock("../../../functions/cloud-worker/handler.ts", handlers("CloudWorker", "createWorkerHandler"));
vi.mock("../../../functions/resume/handler.ts", handlers("Resume", "createResumeHandler"));
vi.mock("../../../functions/alarm/handler.ts", handlers("Alarm", "createAlarmHandler"));
vi.mock("../../../functions/upload/handler.ts", handlers("Upload", "createUploadHandler"));
vi.mock("../../../local/sandbox/actions.ts", async (original) => (await import("./taps.ts")).cloud(await original()));
vi.mock("../../../shared/store/store.ts", async (original) => (await import("./taps.ts")).store(await original()));
vi.mock("../../../local/executions.ts", async (original) => (await import("./taps.ts")).machine(await original()));
vi.mock("../../../shared/hosts/relay.ts", async (original) => (await import("./taps.ts")).relays(await original()));

async function expectNoDenial(): Promise<void> {
  const verdicts = (await takeVerdicts()).filter(({ actions }) => actions.length > 0);
  const used = new Set(verdicts.flatMap(({ lambda, actions }) => actions.map((action) => `${lambda} ${action}`)));
  appendFileSync(inject("tally"), `${JSON.stringify({ calls: verdicts.length, used: [...used] })}\n`);
  const denials = verdicts.flatMap(({ lambda, denied }) =>
    denied.map(({ action, resource }) => `${lambda} may not ${action} on ${resource}`),
  );
  expect([...new Set(denials)]).toEqual([]);
}

afterEach(expectNoDenial);
afterAll(expectNoDenial);
