import { toJsonText } from "./text.ts";
import type { Value } from "./value.ts";
import type { YamlNode } from "./yaml-tree.ts";

/** A scalar without quotes that YAML 1.1 may not read as its author meant. */
export interface Risk {
  readonly kind: keyof typeof READINGS;
  readonly value: Value;
}

const READINGS = {
  word: "a boolean",
  octal: "an octal number",
  sexagesimal: "a number in base 60",
  zeros: "a number without its last zeros",
};

/** Words that make a key the name of a switch, as in `hidden`, `enable_dhcp` and `DeleteOnTermination`. */
const SWITCH_WORDS = new Set(
  `hidden immutable echo enable enabled disable disabled is has use allow force skip shared up delete save debug verbose
  required permutations condition update upgrade drive sudo become ignore`.split(/\s+/),
);

/** `value` is what `text` was read as, and not a string. */
export function riskOf(text: string, value: Value): Risk | undefined {
  if (typeof value === "boolean") return /^[tf]/i.test(text) ? undefined : { kind: "word", value };
  if (text.includes(":")) return { kind: "sexagesimal", value };
  if (typeof value === "bigint") return /^[-+]?0\d/.test(text) ? { kind: "octal", value } : undefined;
  return /^[1-9]\d*\.\d+0$/.test(text) ? { kind: "zeros", value } : undefined;
}

interface Place {
  readonly key: string;
  /** The type that the nearest map declares, as a parameter does. */
  readonly type: string;
  /** A message may not say the value. */
  readonly secret: boolean;
}

/** Tells of each risk, but for those whose place shows that the reading is meant. */
export function explainRisks(
  root: YamlNode,
  risks: ReadonlyMap<YamlNode, Risk>,
  tell: (message: string, node: YamlNode) => void,
): void {
  const visit = (node: YamlNode, place: Place): void => {
    const risk = risks.get(node);
    if (risk && !isMeant(risk, place)) tell(describe(risk, place), node);
    if (node.kind === "sequence") for (const item of node.items) visit(item, place);
    if (node.kind !== "mapping") return;
    const texts = new Map(node.pairs.map(([key, value]) => [textOf(key).toLowerCase(), textOf(value).toLowerCase()]));
    const type = texts.get("type") ?? place.type;
    const secret = place.secret || texts.has("hidden") || texts.has("noecho");
    for (const [key, value] of node.pairs) {
      visit(key, { key: "", type: "", secret });
      // cloud-init takes the number that 0755 stands for.
      const isFileMode = place.key === "write_files" && textOf(key) === "permissions";
      if (!isFileMode) visit(value, { key: textOf(key), type, secret });
    }
  };
  // Only a template says which of its values are hidden.
  const isTemplate =
    root.kind === "mapping" && root.pairs.some(([key]) => /template.*version$/i.test(textOf(key).slice(0, 40)));
  visit(root, { key: "", type: "", secret: !isTemplate });
}

function isMeant({ kind }: Risk, { key, type }: Place): boolean {
  if (kind === "zeros") return type === "number";
  if (kind !== "word") return false;
  return (
    type === "boolean" ||
    key.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).some((word) => SWITCH_WORDS.has(word.toLowerCase()))
  );
}

function describe({ kind, value }: Risk, { secret }: Place): string {
  const reading = secret ? READINGS[kind] : `${READINGS[kind]}, ${toJsonText(value)}`;
  const otherwise = kind === "word" ? ", and write true or false if not" : "";
  return `YAML reads this as ${reading}. Put it in quotes if it is text${otherwise}.`;
}

function textOf(node: YamlNode): string {
  return node.kind === "scalar" ? node.text : "";
}
