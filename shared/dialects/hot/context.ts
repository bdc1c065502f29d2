import type { Problems } from "../../template/diagnostics.ts";
import type { Origin } from "./functions/definition.ts";
import type { Version } from "./versions.ts";

/** What reading any part of one template needs. */
export interface Context {
  readonly version: Version;
  readonly origin: Origin;
  readonly problems: Problems;
}
