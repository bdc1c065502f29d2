import { toText } from "../../../template/text.ts";
import { known, UNKNOWN } from "../../../template/unknown.ts";
import { EMPTY_MAP, isList, isMap, isTruthy, type Value, type ValueMap } from "../../../template/value.ts";
import type { Context } from "../../context.ts";
import { unlessFinished } from "../finished.ts";
import type { NodeInstance, Task, Turn } from "../task.ts";
import { templateContext } from "../template-context.ts";
import { callPart } from "./call-part.ts";
import { checkInputs, checkTemplate, unknownsFor } from "./checks.ts";
import { credentialsIn } from "./credentials.ts";
import { type Courier, DEFAULT_KEYS, runBatch } from "./run.ts";
import { lookUp } from "./translation.ts";

const TEMPLATE_KEYS = ["template_file", "params", "prerender", "remove_calls"];
const OPERATION_KEYS = ["auth", "force_rerun", "retry_count", "retry_sleep"];

export const requests: Task = {
  names: ["cloudify_rest.tasks.execute", "cloudify_rest.tasks.execute_as_relationship"],
  check(context, { inputs }, node) {
    if (!context.rehearsing) return;
    checkInputs(context, inputs, [...OPERATION_KEYS, ...TEMPLATE_KEYS, "save_path"]);
    checkTemplate(context, inputs, node);
  },
  run: (turn) => unlessFinished(turn, () => runOne(turn)),
};

export const bunchRequests: Task = {
  names: ["cloudify_rest.tasks.bunch_execute"],
  check(context, { inputs }, node) {
    if (!context.rehearsing) return;
    checkInputs(context, inputs, [...OPERATION_KEYS, "templates"]);
    const written = inputs.get("templates");
    for (const entry of isList(written) ? written : []) {
      if (!isMap(entry)) continue;
      checkInputs(context, entry, [...TEMPLATE_KEYS, "params_attributes", "save_to"]);
      checkTemplate(context, entry, node);
    }
  },
  run: (turn) => unlessFinished(turn, () => runBunch(turn)),
};

function runOne(turn: Turn): void {
  const { self, relation, inputs } = turn;
  const readers = relation ? [relation.target, relation.source] : [self];
  const inherited = readers.flatMap(({ runtime }) => [...runtime]);
  const isPending = readers.some(({ pending }) => pending);
  execute(turn, 0, inputs, { inherited, isPending, own: [], saveKey: "save_path" });
}

function runBunch(turn: Turn): void {
  const { context, inputs } = turn;
  const templates = inputs.get("templates") ?? null;
  const entries = (isList(templates) ? templates : isTruthy(templates) ? [templates] : []).map(settled);
  if (!entries.every(isMap)) throw context.invalid("InvalidProperty", "`templates` must be a list of maps.");
  for (const [index, entry] of entries.entries()) {
    const { runtime, pending } = ownerOf(turn);
    const own = Array.from(mapAt(context, entry, "params_attributes"), ([name, path]) => {
      return [name, lookUp(runtime, isList(path) ? path : [path]) ?? (pending ? UNKNOWN : null)] as const;
    });
    execute(turn, index, entry, {
      inherited: [],
      isPending: false,
      own: [...own, ["ctx", templateContext(turn)]],
      saveKey: "save_to",
    });
  }
}

type Entries = readonly (readonly [string, Value])[];

interface Scope {
  /** Variables that the template's `params` override, and those that override them. */
  readonly inherited: Entries;
  readonly own: Entries;
  /** In a rehearsal: any other variable may yet be inherited. */
  readonly isPending: boolean;
  readonly saveKey: string;
}

function execute(turn: Turn, index: number, entry: ValueMap, { inherited, own, isPending, saveKey }: Scope): void {
  const { context } = turn;
  const owner = ownerOf(turn);
  const option = (key: string): Value => settled(entry.get(key) ?? null);
  if (!isTruthy(option("template_file"))) return;
  const file = toText(option("template_file"));
  const shared = mapAt(context, owner.properties, "params");
  const unsettled = isPending ? unknownsFor(turn.file(file)) : [];
  const auth = mapAt(context, turn.inputs, "auth");
  // An `auth` of user and password is meant as the calls' own key of that name.
  const overlay = auth.has("user") ? new Map([...auth, ["auth", auth]]) : auth;
  const ask: Courier["ask"] = (call, spec) =>
    context.ensure(callPart, `${turn.key} ${index}.${call}`, spec, { once: true });
  const outcome = runBatch(
    { ...turn, ask },
    {
      file,
      prerender: isTruthy(option("prerender")),
      variables: new Map([...shared, ...unsettled, ...inherited, ...mapAt(context, entry, "params"), ...own]),
      defaults: new Map([...owner.properties, ...overlay].filter(([key]) => DEFAULT_KEYS.includes(key))),
    },
  );
  if (!outcome) {
    owner.markPending();
    return;
  }

  const { saved, calls } = outcome;
  const isBare = isTruthy(option("remove_calls")) || calls.length === 0;
  const result = isBare
    ? saved
    : new Map<string, Value>([
        ["result_properties", saved],
        ["calls", calls],
      ]);
  const written: Entries = isTruthy(option(saveKey)) ? [[toText(option(saveKey)), result]] : [...result];
  const holdsCredential = credentialsIn(saved).length > 0;
  for (const [key, value] of written) owner.set(key, value, { secret: holdsCredential && value !== calls });
}

/** A relationship's calls are its source's, whichever side runs them. */
function ownerOf({ relation, self }: Turn): NodeInstance {
  return relation?.source ?? self;
}

function settled(value: Value): Value {
  return typeof value === "string" ? known(value) : value;
}

function mapAt(context: Context, values: ValueMap, key: string): ValueMap {
  const value = settled(values.get(key) ?? null);
  if (isMap(value) || !isTruthy(value)) return isMap(value) ? value : EMPTY_MAP;
  throw context.invalid("InvalidProperty", `\`${key}\` of a REST operation must be a map.`);
}
