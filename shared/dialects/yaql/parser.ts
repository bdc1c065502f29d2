import { LIMITS } from "../../limits.ts";
import { tooDeep } from "./budget.ts";
import { limitExceeded } from "./errors.ts";
import { type Constant, syntaxError, type Token, tokenize, WORD_OPERATORS } from "./lexer.ts";

export type Node =
  | { readonly kind: "constant"; readonly value: Constant }
  | { readonly kind: "word" | "variable"; readonly name: string }
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Node }
  | { readonly kind: "binary"; readonly operator: string; readonly left: Node; readonly right: Node }
  | { readonly kind: "list" | "map"; readonly args: Arguments }
  | { readonly kind: "index"; readonly target: Node; readonly args: Arguments }
  | { readonly kind: "call"; readonly name: string; readonly args: Arguments };

export interface Arguments {
  /** Undefined where an argument is skipped, as in `f(1,,3)`. */
  readonly positional: readonly (Node | undefined)[];
  /** Each `key => value`. The function decides whether these are keywords or data. */
  readonly pairs: readonly (readonly [Node, Node])[];
}

const LOOSEST_FIRST = ["->", "or", "and", "not", "< > <= >= = != in", "+ -", "* / mod", "=~ !~", "sign", "[", ". ?."];
const POWERS = new Map(LOOSEST_FIRST.flatMap((row, index) => row.split(" ").map((symbol) => [symbol, index + 1])));

export function parse(source: string): Node {
  if (source.length > LIMITS.yaqlCharacters) throw limitExceeded("The expression", LIMITS.yaqlCharacters, "characters");
  return new Parser(source).whole();
}

class Parser {
  private readonly tokens: readonly Token[];
  private position = 0;
  private depth = 0;

  constructor(private readonly source: string) {
    this.tokens = tokenize(source);
  }

  whole(): Node {
    const node = this.expression(0);
    if (this.next.kind !== "end") throw this.unexpected("an operator");
    return node;
  }

  private get next(): Token {
    return this.tokens[this.position] ?? { kind: "end", text: "", offset: this.source.trimEnd().length };
  }

  /** Takes every operator that binds tighter than `floor`. Each one makes the tree a level deeper. */
  private expression(floor: number): Node {
    const outerDepth = this.depth;
    this.descend();
    let left = this.operand();
    for (let power = this.infixPower(); power > floor; power = this.infixPower()) {
      this.descend();
      const operator = this.next.text;
      this.position++;
      if (operator === "[") left = { kind: "index", target: left, args: this.arguments("]") };
      else left = { kind: "binary", operator, left, right: this.expression(operator === "->" ? power - 1 : power) };
    }
    this.depth = outerDepth;
    return left;
  }

  private descend(): void {
    if (++this.depth > LIMITS.yaqlDepth) throw tooDeep();
  }

  private infixPower(): number {
    return this.next.kind === "symbol" && !this.sees("not") ? (POWERS.get(this.next.text) ?? 0) : 0;
  }

  private operand(): Node {
    const { kind, text, value = null } = this.next;
    if (kind === "symbol" || kind === "end") return this.prefixed(text);
    this.position++;
    if (kind === "call") return { kind, name: text, args: this.arguments(")") };
    return kind === "constant" ? { kind, value } : { kind, name: text };
  }

  private prefixed(operator: string): Node {
    if (this.accept("[")) return { kind: "list", args: this.arguments("]") };
    if (this.accept("{")) return { kind: "map", args: this.arguments("}") };
    if (this.accept("not") || this.accept("+") || this.accept("-")) {
      const power = POWERS.get(operator === "not" ? operator : "sign") ?? 0;
      return { kind: "unary", operator, operand: this.expression(power) };
    }
    if (!this.accept("(")) throw this.unexpected("a value");
    const inner = this.expression(0);
    if (!this.accept(")")) throw this.unexpected('")"');
    return inner;
  }

  private arguments(closer: string): Arguments {
    const positional: (Node | undefined)[] = [];
    const pairs: [Node, Node][] = [];
    if (this.accept(closer)) return { positional, pairs };
    do {
      const node = pairs.length === 0 && this.sees(",") ? undefined : this.expression(0);
      if (node && this.accept("=>")) pairs.push([node, this.expression(0)]);
      else if (pairs.length > 0) throw this.unexpected('"=>"');
      else positional.push(node);
    } while (this.accept(","));
    if (!this.accept(closer)) throw this.unexpected(`"," or "${closer}"`);
    return { positional, pairs };
  }

  private sees(symbol: string): boolean {
    return this.next.kind === "symbol" && this.next.text === symbol;
  }

  private accept(symbol: string): boolean {
    if (!this.sees(symbol)) return false;
    this.position++;
    return true;
  }

  private unexpected(wanted: string): Error {
    const { kind, text, offset } = this.next;
    let reason = `expected ${wanted}`;
    if (kind === "end") reason += ", but the expression ends";
    if (kind === "symbol") reason += `, but found "${text}"`;
    if (kind === "call" && WORD_OPERATORS.has(text)) reason += `. Put a space between "${text}" and "("`;
    if (this.sees("=") && this.source[offset - 1] === "=") reason += '. To compare, write "=", not "=="';
    return syntaxError(this.source, offset, reason);
  }
}
