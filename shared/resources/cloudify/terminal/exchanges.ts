import { type Cues, type Exchange, linesOf } from "../../../hosts/dialogue.ts";
import { renderJinja } from "../../../template/jinja.ts";
import { toJsonText, toText } from "../../../template/text.ts";
import { isUnknown, UNKNOWN } from "../../../template/unknown.ts";
import type { Context } from "../../context.ts";
import type { Turn } from "../task.ts";
import { templateContext } from "../template-context.ts";
import type { Call } from "./schema.ts";

const DEFAULT_PROMPTS = ["#", "$"];

/** Calls that have no commands are kept, so that messages count them as the blueprint does. */
export function exchangesOf(turn: Turn, calls: readonly Call[]): Exchange[] {
  const firstSaved = calls.findIndex((call) => call.save_to);
  return calls.map((call, index) => ({
    ...commandsOf(turn, call, index, firstSaved >= 0 && index > firstSaved),
    ...cuesOf(turn, call),
    warnings: call.warnings.filter(Boolean),
    errors: call.errors.filter(Boolean),
    criticals: call.criticals.filter(Boolean),
    tries: call.retry_count,
    pauseSeconds: call.retry_sleep,
    saveTo: call.save_to || undefined,
  }));
}

export function cuesOf({ context }: Turn, { promt_check, responses }: Pick<Call, "promt_check" | "responses">): Cues {
  const prompts = promt_check.filter(Boolean);
  return {
    prompts: prompts.length > 0 ? prompts : DEFAULT_PROMPTS,
    responses: responses.map(({ question, answer, newline }) => {
      const given = answer ?? "";
      if (typeof given === "boolean" || typeof given === "object") {
        const message =
          "The answer of a response must be text. YAML reads yes, no, on and off as booleans: quote them.";
        throw context.invalid("InvalidProperty", message);
      }
      return { question, answer: toText(given) + (newline ? "\n" : "") };
    }),
  };
}

function commandsOf(turn: Turn, call: Call, index: number, followsSave: boolean): Pick<Exchange, "lines" | "template"> {
  if (call.action) return { lines: linesOf(call.action) };
  const packaged = call.template ? templateFile(turn, call.template) : "";
  const [source, name] = packaged
    ? [packaged, call.template ?? ""]
    : [call.template_text ?? "", `calls[${index}].template_text`];
  // A rendering with an unknown `ctx` checks the syntax, and is itself unknown if the template reads `ctx`.
  const plain = renderJinja(source, new Map([...call.params, ["ctx", UNKNOWN]]), name);
  if (!isUnknown(plain)) return { lines: linesOf(plain) };
  const variables = new Map([...call.params, ["ctx", templateContext(turn)]]);
  if (followsSave) return { lines: [], template: { source, name, variables: toJsonText(variables) } };
  return { lines: linesOf(renderJinja(source, variables, name)) };
}

function templateFile({ context, file }: Turn, name: string): string {
  const text = isUnknown(name) ? UNKNOWN : file(name);
  if (text === undefined) throw missingTemplate(context, name);
  return text;
}

export function missingTemplate(context: Context, name: string): Error {
  return context.unsupported(`The package has no template "${name}". Send it with the blueprint.`);
}
