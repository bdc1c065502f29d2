import { evaluateYaql } from "../../shared/dialects/yaql/index.ts";
import { TemplateError } from "../../shared/template/diagnostics.ts";
import { toValue } from "../../shared/template/value.ts";

const DATA = {
  n: [3, 1, 2, 3],
  s: "web-01",
  z: null,
  m: { a: 1, b: 2 },
  r: [
    { name: "w1", role: "web", cpu: 2, tags: ["x", "y"] },
    { name: "d1", role: "db", cpu: 8, tags: [] },
    { name: "w2", role: "web", cpu: 4, tags: ["z"] },
  ],
};

export function run(expression, data = DATA) {
  return evaluateYaql(expression, toValue(data));
}

export function refusal(expression, data = DATA) {
  try {
    run(expression, data);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
  throw new Error(`${expression} was not refused.`);
}
