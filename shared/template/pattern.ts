import { type Context, createContext, Script } from "node:vm";
import { RE2JS, RE2JSException } from "re2js";
import { LIMITS } from "../limits.ts";
import { TemplateError } from "./diagnostics.ts";
import { invalidPattern, type Translation, translatePattern } from "./pattern-syntax.ts";

/**
 * A Python regular expression. It runs on RE2, in linear time, unless it needs what RE2 lacks, such as lookahead.
 * Then it runs on JavaScript's backtracking engine, under a time limit.
 */
export class Pattern {
  private readonly translation: Translation;
  private readonly backtracking: RegExp;
  private linear: RE2JS | null | undefined;

  /** Throws TemplateError if `source` is not a pattern. */
  constructor(readonly source: string) {
    if (source.length > LIMITS.patternCharacters) {
      const message = `A pattern is longer than the limit of ${LIMITS.patternCharacters} characters.`;
      throw new TemplateError("LimitExceeded", message);
    }
    this.translation = translatePattern(source);
    try {
      this.backtracking = new RegExp(this.translation.javascript, this.translation.ignoreCase ? "ivy" : "vy");
    } catch (error) {
      throw invalidPattern(source, String(error).split(": ").at(-1)?.toLowerCase() ?? "");
    }
  }

  /** What Python's `re.match` finds: the first match at the start of `text`, which need not be the longest. */
  matchStart(text: string): string | undefined {
    if (this.linear === undefined) this.linear = compileLinear(this.translation);
    // Python's `$` also matches before a final line break, which RE2 cannot express.
    if (!this.linear || (text.endsWith("\n") && this.source.includes("$"))) return this.backtrack(text);
    const matcher = this.linear.matcher(text);
    return matcher.lookingAt() ? text.slice(0, matcher.end()) : undefined;
  }

  private backtrack(text: string): string | undefined {
    this.backtracking.lastIndex = 0;
    try {
      return withinTimeLimit(() => this.backtracking.exec(text)?.[0]);
    } catch {
      const limit = `the limit of ${LIMITS.patternMilliseconds} ms`;
      throw new TemplateError("LimitExceeded", `The pattern ${this.source} ran past ${limit}. Simplify it.`);
    }
  }
}

function compileLinear({ re2, ignoreCase }: Translation): RE2JS | null {
  try {
    return re2 === undefined ? null : RE2JS.compile(re2, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  } catch (error) {
    if (error instanceof RE2JSException) return null;
    throw error;
  }
}

const RUN_WORK = new Script("work()");
let context: Context | undefined;

/** A script's timeout is the only way to interrupt a regular expression. */
function withinTimeLimit<T>(work: () => T): T {
  context ??= createContext();
  context.work = work;
  return RUN_WORK.runInContext(context, { timeout: LIMITS.patternMilliseconds });
}
