import { type Budget, sizeBudget } from "../../template/budget.ts";
import { TemplateError } from "../../template/diagnostics.ts";
import { selectPath } from "../../template/path.ts";
import { holdsUnknown, UNKNOWN } from "../../template/unknown.ts";
import { isList, isMap, type Value, type ValueList } from "../../template/value.ts";
import { PURE_FUNCTIONS } from "./pure-functions.ts";

/** What only a running deployment knows. Its answers are data: no call in them is evaluated. */
export interface LateView {
  attribute(node: string, name: string): Value;
  /** `operation` is such as "Standard.create". */
  operationOutput(node: string, operation: string, name: string): Value;
}

// A noncharacter. Templates and inputs with a key that starts with it are refused, so data cannot pass for a call.
const MARK = "\uFFFF";

/** A call to be made when the deployment gets to it. */
export function lateCall(name: string, items: ValueList): Value {
  return new Map([[MARK + name, items]]);
}

export function holdsLate(value: Value): boolean {
  if (isList(value)) return value.some(holdsLate);
  return isMap(value) && [...value].some(([key, item]) => key.startsWith(MARK) || holdsLate(item));
}

/** For all that an author sends. */
export function refuseLate(value: Value): void {
  if (!holdsLate(value)) return;
  throw new TemplateError("ReservedCharacter", "A key starts with the noncharacter U+FFFF. Remove it.");
}

/** Makes the late calls in a value. One whose arguments hold an unknown gives an unknown. Throws TemplateError. */
export function evaluateLate(value: Value, view: LateView): Value {
  const budget = sizeBudget();
  const visit = (part: Value): Value => {
    if (isList(part)) return part.map(visit);
    if (!isMap(part)) return part;
    const [[key, items] = ["", null]] = part;
    if (key.startsWith(MARK) && isList(items)) return call(key.slice(MARK.length), items.map(visit), view, budget);
    return new Map(Array.from(part, ([name, item]) => [name, visit(item)]));
  };
  return visit(value);
}

function call(name: string, items: ValueList, view: LateView, budget: Budget): Value {
  if (holdsUnknown(items)) return UNKNOWN;
  try {
    const pure = PURE_FUNCTIONS.get(name);
    const result = pure ? pure(items) : ask(name, items, view);
    budget.spendOn(result);
    return result;
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    throw new TemplateError(error.code, `${name}: ${error.message}`, error.at, error.severity);
  }
}

function ask(name: string, [node, subject, ...rest]: ValueList, view: LateView): Value {
  if (name === "get_operation_output") return view.operationOutput(String(node), String(subject), String(rest[0]));
  return selectPath(view.attribute(String(node), String(subject)), rest) ?? null;
}
