import { nested } from "../budget.ts";
import type { Context } from "../context.ts";
import { type Datum, isLazy, isTruthy } from "../datum.ts";
import { dispatch, given } from "../dispatch.ts";
import { failure } from "../errors.ts";
import { lazy, memorize, take, toList } from "../sequences.ts";
import {
  ANY,
  DICT,
  type Family,
  func,
  INDEX,
  ITEMS,
  KEYWORDS,
  LAMBDA,
  type Lambda,
  LIST,
  method,
  optional,
  type Parameter,
  pairs,
  rest,
  STRING,
  UNEVALUATED,
} from "../signature.ts";

const CASES = { args: rest(LAMBDA) };
const VARIABLES = { args: rest(ANY), keywords: KEYWORDS };
/** A message that is computed may hold a secret, so it is left out. */
const MESSAGE: Parameter<string> = {
  expects: STRING.expects,
  bind(argument, context) {
    const text = STRING.bind(argument, context);
    return text === undefined || argument.isLiteral ? text : "";
  },
};

export const CONTROL: Family = {
  bool: func({ value: ANY }, ({ value }) => isTruthy(value)),
  isBoolean: func({ value: ANY }, ({ value }) => typeof value === "boolean"),
  coalesce: func(CASES, ({ args }) => {
    for (const argument of args) {
      const value = argument();
      if (value !== null) return value;
    }
    return null;
  }),
  switch: func({ arms: pairs(LAMBDA) }, ({ arms }) => arms.find(([condition]) => isTruthy(condition()))?.[1]() ?? null),
  selectCase: func(CASES, ({ args }) => {
    const [index = BigInt(args.length)] = trueCases(args);
    return index;
  }),
  selectAllCases: func(CASES, ({ args }) => lazy(trueCases(args))),
  examine: func(CASES, ({ args }) => lazy(examine(args))),
  switchCase: method({ case: INDEX, ...CASES }, ({ case: index, args }) => (args[index] ?? args.at(-1))?.() ?? null),
  let: func(VARIABLES, ({ args, keywords }, context) => context.with(args, keywords)),
  with: func({ args: rest(ANY) }, ({ args }, context) => context.with(args)),
  unpack: method({ sequence: ITEMS, args: rest(STRING) }, ({ sequence, args: names }, context) => {
    // Without names too, yaql first reads one item, which a lazy sequence then lacks.
    const items = toList(take(sequence, names.length + 1));
    if (names.length === 0) return context.with(toList(sequence));
    if (items.length !== names.length)
      throw failure(`unpack() needs exactly as many items as names (${names.length}).`);
    return context.with([], new Map(names.map((name, index) => [name.replace(/^\$/, ""), items[index] ?? null])));
  }),
  def: func({ name: STRING, func: UNEVALUATED }, ({ name, func: body }, context) => {
    const defined = func(VARIABLES, ({ args, keywords }) => nested(() => body.valueIn(inner.with(args, keywords))));
    const inner: Context = context.withFunction(name, defined);
    return inner;
  }),
  call: func(
    { name: STRING, args: LIST, kwargs: DICT, receiver: optional(ANY) },
    ({ name, args, kwargs, receiver }, context) => {
      const positional = (receiver === undefined ? args : [receiver, ...args]).map(given);
      const keywords = Array.from(kwargs, ([key, value]) => ({
        keyword: typeof key === "string" ? key : undefined,
        key: given(key),
        value: given(value),
      }));
      const form = receiver === undefined ? "function" : "method";
      return nested(() => dispatch({ name, form, positional, pairs: keywords }, context));
    },
  ),
  assert: method({ obj: ANY, condition: LAMBDA, message: optional(MESSAGE, "") }, ({ obj, condition, message }) => {
    const subject = isLazy(obj) ? memorize(obj) : obj;
    if (!isTruthy(condition(subject))) throw failure(message ? `assert() failed: ${message}` : "assert() failed.");
    return subject;
  }),
};

function* trueCases(cases: readonly Lambda[]): Generator<Datum> {
  for (const [index, condition] of cases.entries()) if (isTruthy(condition())) yield BigInt(index);
}

function* examine(cases: readonly Lambda[]): Generator<Datum> {
  for (const condition of cases) yield isTruthy(condition());
}
