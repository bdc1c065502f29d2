import type { Problems } from "../../template/diagnostics.ts";
import type { Value } from "../../template/value.ts";
import type { Origin } from "./functions/definition.ts";
import type { Version } from "./version-table.ts";

/** What reading any part of one template needs. */
export interface Context {
  readonly version: Version;
  readonly origin: Origin;
  /** All that are written, whatever their conditions. */
  readonly resourceNames: ReadonlySet<string>;
  /** CFN's section of that name. */
  readonly mappings: Value;
  readonly problems: Problems;
}
