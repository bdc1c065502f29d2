import { LIMITS } from "../limits.ts";
import { TemplateError } from "./diagnostics.ts";
import { runEngine } from "./jinja/engine.ts";
import { pythonFilters } from "./jinja/filters.ts";
import { KeyOrders } from "./jinja/key-orders.ts";
import { declare, rewrite } from "./jinja/rewrite.ts";
import { holdsUnknown, isUnknown, UNKNOWN } from "./unknown.ts";
import type { ValueMap } from "./value.ts";

/** A fault at one line of a Jinja template. */
export class JinjaError extends TemplateError {
  constructor(
    code: string,
    readonly reason: string,
    name: string,
    readonly line: number | undefined,
  ) {
    super(code, `${name}${line === undefined ? "" : `, line ${line}`}: ${reason}`);
  }
}

/**
 * Renders as Jinja2 does by default, which drops one final line break. If the template names a variable that holds an
 * unknown, only its syntax is checked and the result is unknown. Throws JinjaError.
 */
export function renderJinja(source: string, variables: ValueMap, name: string): string {
  if (isUnknown(source)) return UNKNOWN;
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const fail = (code: string, reason: string, line?: number): Error => new JinjaError(code, reason, name, line);
  if (text.length > LIMITS.jinjaCharacters) throw fail("LimitExceeded", `It is longer than ${MOST_CHARACTERS}.`);
  if (!holdsJinja(text)) return text.replace(/\n$/, "");

  // The author's own text is checked first, so that no message speaks of what the rewriting adds.
  runEngine((engine) => engine.check(text), fail);
  const orders = new KeyOrders();
  const { template, names, filters } = rewrite(text, orders, fail);
  for (const [filter, offset] of filters) {
    if (runEngine((engine) => engine.hasFilter(filter), fail)) continue;
    throw fail("InvalidJinja", `There is no filter "${filter}".`, text.slice(0, offset).split("\n").length);
  }
  const used = new Map([...variables].filter(([key]) => names.has(key)));
  if (holdsUnknown(used)) return UNKNOWN;
  orders.learn(used);

  const output = runEngine((engine) => engine.render(declare(used) + template, pythonFilters(orders)), fail);
  if (output.length > LIMITS.jinjaCharacters) throw fail("LimitExceeded", `It gives more than ${MOST_CHARACTERS}.`);
  if (isUnknown(output)) throw fail("ReservedCharacter", "It starts with the noncharacters U+FFFE U+FFFF.");
  return output;
}

export function holdsJinja(text: string): boolean {
  return /\{[{%#]/.test(text);
}

const MOST_CHARACTERS = `the limit of ${LIMITS.jinjaCharacters} characters`;
