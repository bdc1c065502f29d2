import { RE2JS, RE2JSException } from "re2js";
import { LIMITS } from "../limits.ts";
import { timed } from "./allowance.ts";
import { TemplateError } from "./diagnostics.ts";
import { invalidPattern, type Translation, translatePattern } from "./pattern-syntax.ts";
import { withinProcessorTime } from "./processor-time.ts";

/** RE2's time grows with the size of its program times the length of the text. Below this it needs no watching. */
const QUICK_WORK = 200_000;

/**
 * A Python regular expression. It runs on RE2, in linear time, unless it needs what RE2 lacks, such as lookahead.
 * Then it runs on JavaScript's backtracking engine. Either way it is under a time limit.
 */
export class Pattern {
  private readonly translation: Translation;
  private readonly backtracking: RegExp;
  private linear: RE2JS | null | undefined;
  /** The members of a group tend to bring the same text. */
  private last: { readonly text: string; readonly match: string | undefined } | undefined;

  /** Throws TemplateError if `source` is not a pattern. */
  constructor(readonly source: string) {
    refuseLarge(source);
    this.translation = timed(() => translatePattern(source));
    this.backtracking = timed(() => compileBacktracking(source, this.translation));
  }

  /** What Python's `re.match` finds: the first match at the start of `text`, which need not be the longest. */
  matchStart(text: string): string | undefined {
    if (this.last?.text !== text) this.last = { text, match: timed(() => this.match(text)) };
    return this.last.match;
  }

  private match(text: string): string | undefined {
    if (this.linear === undefined) this.linear = compileLinear(this.translation);
    const { linear, source } = this;
    // Python's `$` also matches before a final line break, which RE2 cannot express.
    if (!linear || (text.endsWith("\n") && source.includes("$"))) {
      this.backtracking.lastIndex = 0;
      return interruptible(source, () => this.backtracking.exec(text)?.[0]);
    }
    if (linear.programSize() * text.length <= QUICK_WORK) return lookAt(linear, text);
    // An interrupted program is left half way through its work, so it must not be used again.
    this.linear = undefined;
    return interruptible(source, () => lookAt(linear, text));
  }
}

function refuseLarge(source: string): void {
  if (source.length > LIMITS.patternCharacters) {
    const message = `A pattern is longer than the limit of ${LIMITS.patternCharacters} characters.`;
    throw new TemplateError("LimitExceeded", message);
  }
  const classes = (source.match(/\\.|\[/gs) ?? []).filter((token) => /^(?:\[|\\[wbds])$/i.test(token));
  if (classes.length > LIMITS.patternClasses) {
    const message = `A pattern has more than the limit of ${LIMITS.patternClasses} character classes.`;
    throw new TemplateError("LimitExceeded", `${message} Repeat them with a count, as in [a-f]{8}.`);
  }
  if (classes.filter((token) => /[wb]/i.test(token)).length > LIMITS.patternWordClasses) {
    const message = `A pattern uses \\w and \\b more than the limit of ${LIMITS.patternWordClasses} times.`;
    throw new TemplateError("LimitExceeded", `${message} Repeat them with a count, as in \\w{8}.`);
  }
}

/** Throws TemplateError if `work` runs too long, or out of stack. */
function interruptible<T>(source: string, work: () => T): T {
  const message = `The pattern ${source} ran past the limit of ${LIMITS.patternMilliseconds} ms. Simplify it.`;
  const tooSlow = (): Error => new TemplateError("LimitExceeded", message);
  try {
    return withinProcessorTime(LIMITS.patternMilliseconds, work, tooSlow);
  } catch {
    throw tooSlow();
  }
}

function lookAt(program: RE2JS, text: string): string | undefined {
  const matcher = program.matcher(text);
  return matcher.lookingAt() ? text.slice(0, matcher.end()) : undefined;
}

function compileBacktracking(source: string, { javascript, ignoreCase }: Translation): RegExp {
  try {
    return new RegExp(javascript, ignoreCase ? "ivy" : "vy");
  } catch (error) {
    throw invalidPattern(source, String(error).split(": ").at(-1)?.toLowerCase() ?? "");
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
