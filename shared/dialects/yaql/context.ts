import { type Datum, Opaque } from "./datum.ts";
import type { Overload } from "./signature.ts";

const NONE: ReadonlyMap<string, never> = new Map<string, never>();

/** The variables and functions in scope. It is also a value: `let` gives one, and `->` evaluates in it. */
export class Context extends Opaque {
  readonly kind = "a context (follow it with ->)";

  constructor(
    private readonly functions: ReadonlyMap<string, readonly Overload[]>,
    private readonly parent?: Context,
    private readonly positional: readonly Datum[] = [],
    private readonly named: ReadonlyMap<string, Datum> = NONE,
  ) {
    super();
  }

  /** Sets `$1` (which is also `$`), `$2` and so on, and the named variables. */
  with(positional: readonly Datum[], named?: ReadonlyMap<string, Datum>): Context {
    return new Context(NONE, this, positional, named);
  }

  withFunction(name: string, overload: Overload): Context {
    return new Context(new Map([[name, [overload]]]), this);
  }

  variable(name: string): Datum {
    const named = this.named.get(name || "1");
    const value = named === undefined ? this.positional[name === "" ? 0 : Number(name) - 1] : named;
    return value === undefined ? (this.parent?.variable(name) ?? null) : value;
  }

  /** Innermost first. */
  overloads(name: string): readonly Overload[] {
    const own = this.functions.get(name);
    const outer = this.parent?.overloads(name);
    return own && outer ? [...own, ...outer] : (own ?? outer ?? []);
  }

  functionNames(): string[] {
    return [...this.functions.keys(), ...(this.parent?.functionNames() ?? [])];
  }
}
