import fc from "fast-check";
import { expect, test } from "vitest";
import { LIBRARY } from "../../shared/dialects/yaql/library/index.ts";
import { parse } from "../../shared/dialects/yaql/parser.ts";
import { TemplateError } from "../../shared/template/diagnostics.ts";
import { run } from "./harness.ts";

const SEED = { seed: 20, numRuns: 500 };
const OPERATORS = ". ?. =~ !~ * / mod + - < > <= >= = != in and or ->".split(" ");

const name = fc.constantFrom("a", "notes", "_x1", "größe", "constructor");
const constant = fc.oneof(
  fc.constantFrom(null, true, false, 0.5, 12.25),
  fc.bigInt({ min: 0n }),
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom("\\", '"', "'", "`", "n", "\n") }),
);
const { tree } = fc.letrec((tie) => {
  const node = (kind, fields) => fc.record({ kind: fc.constant(kind), ...fields });
  const args = fc.record({
    positional: fc.array(tie("tree"), { maxLength: 2 }),
    pairs: fc.array(fc.tuple(tie("tree"), tie("tree")), { maxLength: 1 }),
  });
  return {
    tree: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(node("constant", { value: constant }), node("word", { name }), node("variable", { name })),
      node("unary", { operator: fc.constantFrom("+", "-", "not"), operand: tie("tree") }),
      node("binary", { operator: fc.constantFrom(...OPERATORS), left: tie("tree"), right: tie("tree") }),
      node("index", { target: tie("tree"), args }),
      fc.oneof(node("list", { args }), node("map", { args }), node("call", { name, args })),
    ),
  };
});

function print(node) {
  const args = () => [
    ...node.args.positional.map(print),
    ...node.args.pairs.map((pair) => pair.map(print).join(" => ")),
  ];
  const forms = {
    constant: () => (typeof node.value === "string" ? JSON.stringify(node.value) : String(node.value)),
    word: () => node.name,
    variable: () => `$${node.name}`,
    unary: () => `(${node.operator} ${print(node.operand)})`,
    binary: () => `(${print(node.left)} ${node.operator} ${print(node.right)})`,
    index: () => `(${print(node.target)}[${args()}])`,
    list: () => `[${args()}]`,
    map: () => `{${args()}}`,
    call: () => `${node.name}(${args()})`,
  };
  return forms[node.kind]();
}

function expectNoCrash(expression) {
  try {
    expect(run(expression)).not.toBeUndefined();
  } catch (error) {
    expect(error).toBeInstanceOf(TemplateError);
  }
}

test("a printed tree parses to itself", () => {
  fc.assert(
    fc.property(tree, (node) => void expect(parse(print(node))).toEqual(node)),
    SEED,
  );
});

test.each([
  ["-a.b[0] =~ c * d", "(((- ((a . b)[0])) =~ c) * d)"],
  ["a - b - c mod d", "((a - b) - (c mod d))"],
  ["not a in b and c or d", "(((not (a in b)) and c) or d)"],
  ["a -> b -> c or d", "(a -> (b -> (c or d)))"],
])("%s groups as %s", (source, grouped) => {
  expect(print(parse(source))).toBe(grouped);
});

test("any text gives a result or a TemplateError", () => {
  const token = fc.constantFrom(...OPERATORS, ..."()[]{},$'\"`\\ 1a", "=>", "not", "len(", "\\u", "\ud800");
  fc.assert(fc.property(fc.oneof(fc.string({ unit: token }), fc.string({ unit: "binary" })), expectNoCrash), SEED);
});

test("any call gives a result or a TemplateError", () => {
  const argument = fc.constantFrom(
    ..."0 -1 3 1.5 float(nan) float(inf) '' a null true [] $.data.n $.data.r $.data.m set(1) regex(a) $".split(" "),
    ...["pow(10, 400)", "range(3)", "timespan(1)", "datetime(0)", "let()", "'{:5}%'"],
  );
  const endless = ["cycle", "repeat", "sequence", "generate", "generateMany", "range"];
  const names = fc.constantFrom(...[...LIBRARY.keys()].filter((one) => !endless.includes(one)));
  fc.assert(
    fc.property(names, argument, fc.array(argument, { maxLength: 3 }), (called, first, others) => {
      expectNoCrash(`${called}(${[first, ...others]})`);
      expectNoCrash(`(${first}).${called}(${others})`);
    }),
    { ...SEED, numRuns: 1500 },
  );
});
