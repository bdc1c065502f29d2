import type { ValueMap } from "./value.ts";

/** The key of the last environment file, in which the CLI sends values that must beat those of the others. */
export const COMMAND_LINE_FILE = "(command line)";

/** What the author wrote, as it was sent. A document is its text, or a map if the client parsed it first. */
export interface Bundle {
  readonly template: string | ValueMap;
  /** What diagnostics call the template, and what its relative file names start from. */
  readonly templateName: string;
  /** By opaque key. Hearth never opens a key as a path or URL. */
  readonly files: ReadonlyMap<string, string | ValueMap>;
  readonly environment: string | ValueMap;
  /** Keys of `files`, merged in order over `parameters`. If there are any, they take the place of `environment`. */
  readonly environmentFiles: readonly string[];
  readonly parameters: ValueMap;
  /** After a PATCH: the merged environment that the stack had, which everything above overlays. */
  readonly inherited?: ValueMap;
}
