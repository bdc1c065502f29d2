import type { Progress, Step } from "../resources/part.ts";
import type { JobSpec } from "./job.ts";

/** A way to get a job's shell programs to its host. */
export interface Transport {
  /** Returns an id to poll. Safe to repeat, since the host starts a job only once. */
  start(step: Step<JobSpec>): Promise<string>;
  find(step: Step<JobSpec>): Promise<readonly string[]>;
  poll(step: Step<JobSpec>, id: string): Promise<Progress<Printed>>;
}

export interface Printed {
  readonly output: string;
  readonly errors: string;
}
