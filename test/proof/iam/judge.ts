import { AsyncLocalStorage } from "node:async_hooks";
import { inject } from "vitest";
import { allows, type Request } from "./policy.ts";
import { type Json, type Role, renamed } from "./roles.ts";

/** The Lambda on whose behalf code is running. A test's own calls have none, and are not judged. */
const caller = new AsyncLocalStorage<{ lambda: string; role: Role; ports: Json }>();
let verdicts: Promise<Verdict>[] = [];

export interface Verdict {
  readonly lambda: string;
  readonly actions: readonly string[];
  readonly denied: readonly Request[];
}

/** The handler, judged by the role of the Lambda that it is on AWS. */
export function asLambda(lambda: string, ports: Json, handler: Json): Json {
  const [usual, optedIn] = ["roles", "rolesWithRunCommand"].map((key) => renamed(inject(key)[lambda], ports.install));
  return (...args: unknown[]) =>
    caller.run({ lambda, ports, role: ports.instanceProfile ? optedIn : usual }, handler, ...args);
}

/** Notes one call. It goes ahead whatever the verdict, so that one denial does not hide the next. */
export function judge(requestsOf: (role: Role, ports: Json) => Request[] | Promise<Request[]>): void {
  const { lambda, role, ports } = caller.getStore() ?? {};
  if (!lambda || !role) return;
  verdicts.push(
    Promise.resolve(requestsOf(role, ports)).then((requests) => ({
      lambda,
      actions: requests.map(({ action }) => action),
      denied: requests.filter((request) => !allows(role.statements, request)),
    })),
  );
}

export function takeVerdicts(): Promise<Verdict[]> {
  const taken = verdicts;
  verdicts = [];
  return Promise.all(taken);
}
