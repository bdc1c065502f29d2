import { LRUCache } from "lru-cache";
import { TemplateError } from "../../template/diagnostics.ts";
import { Pattern } from "../../template/pattern.ts";
import { translatePattern } from "../../template/pattern-syntax.ts";
import { spend } from "./budget.ts";
import { Opaque } from "./datum.ts";

const STEPS_PER_MATCH = 4;
const compiled = new LRUCache<string, RegExp>({ max: 100 });

/** A Python regular expression that searches anywhere in a text. The expression's time limit bounds it. */
export class Regex extends Opaque {
  readonly kind = "a regex";
  private readonly regExp: RegExp;

  constructor(private readonly source: string) {
    super();
    this.regExp = compiled.get(source) ?? compile(source);
  }

  override identity(): string {
    return `regex ${this.source}`;
  }

  test(text: string): boolean {
    return text.search(this.regExp) >= 0;
  }

  /** A match with all of this regex's groups, and nothing in them. */
  blankMatch(): RegExpExecArray {
    return new RegExp(`|${this.regExp.source}`, "v").exec("") as RegExpExecArray;
  }

  /** A limit of 0 means all. */
  *matches(text: string, limit = 0): Generator<RegExpExecArray> {
    let count = 0;
    if (limit < 0) return;
    for (const match of text.matchAll(this.regExp)) {
      spend(STEPS_PER_MATCH + match.length);
      yield match;
      if (++count === limit) return;
    }
  }
}

function compile(source: string): RegExp {
  spend(source.length);
  try {
    const { javascript, ignoreCase } = translatePattern(new Pattern(source).source);
    const regExp = new RegExp(javascript, ignoreCase ? "dgiv" : "dgv");
    compiled.set(source, regExp);
    return regExp;
  } catch (error) {
    if (!(error instanceof TemplateError) || error.code !== "InvalidPattern") throw error;
    // The pattern may have come from the data, so its text stays out of the message.
    throw new TemplateError(error.code, `A regex${error.message.slice(`The pattern ${source}`.length)}`);
  }
}
