import type { Plan, PlannedResource, PropertyChange, Verdict } from "./api-types.ts";
import { printable, type Style, type Terminal } from "./terminal.ts";
import { type DiffLine, diffValue } from "./value-diff.ts";

const WORDING = {
  added: { mark: "+", style: "green", verb: "create", participle: "created" },
  updated: { mark: "~", style: "yellow", verb: "update", participle: "updated in place" },
  replaced: { mark: "+/-", style: "red", verb: "replace", participle: "replaced" },
  deleted: { mark: "-", style: "red", verb: "delete", participle: "deleted" },
} as const satisfies Record<Exclude<Verdict, "unchanged">, unknown>;

const MARK_STYLES: Record<DiffLine["mark"], Style> = { "+": "green", "-": "red", "~": "yellow", " ": "dim" };

export function hasChanges({ resources }: Plan): boolean {
  return resources.some(({ verdict }) => verdict !== "unchanged");
}

/** Each loss as "resource: what is lost". */
export function dataLosses({ resources }: Plan): string[] {
  return resources.flatMap(({ name, dataLost }) => dataLost.map((loss) => `${name}: ${loss}`));
}

/** In the order of their names. */
export function changedResources({ resources }: Plan): PlannedResource[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return resources.filter(({ verdict }) => verdict !== "unchanged").sort((a, b) => compare(a.name, b.name));
}

export function printDataLosses(losses: readonly string[], terminal: Terminal): void {
  if (losses.length === 0) return;
  terminal.line(terminal.paint("red", "This destroys data:"));
  for (const loss of losses) terminal.line(`  ${printable(loss)}`);
  terminal.line();
}

export function printPlan(plan: Plan, terminal: Terminal): void {
  for (const resource of changedResources(plan)) printResource(resource, terminal);
  printDataLosses(dataLosses(plan), terminal);
  terminal.line(terminal.paint("bold", summary(plan)));
}

function printResource(resource: PlannedResource, terminal: Terminal): void {
  const { verdict, name, type, undecided } = resource;
  if (verdict === "unchanged") return;
  const { mark, style, participle } = WORDING[verdict];
  const certainty = undecided && verdict !== "added" ? "may" : "will";
  const subject = `${terminal.paint("bold", printable(name))} (${printable(type)})`;
  terminal.line(`${terminal.paint(style, mark)} ${subject} ${certainty} be ${participle}`);
  for (const change of resource.changes) printChange(change, terminal);
  for (const note of resource.notes) terminal.line(terminal.paint("dim", `    # ${printable(note)}`));
  terminal.line();
}

function printChange(change: PropertyChange, terminal: Terminal): void {
  const { property, before, after, known_later: isUnknown, forces_replacement: forces } = change;
  const lines = diffValue(property, before, after);
  const remark = forces ? terminal.paint("red", `  # ${isUnknown ? "may force" : "forces"} replacement`) : "";
  for (const [i, { mark, depth, text }] of lines.entries()) {
    const line = `${"    ".repeat(depth + 1)}${terminal.paint(MARK_STYLES[mark], mark)} ${printable(text)}`;
    terminal.line(line.trimEnd() + (i === 0 ? remark : ""));
  }
}

function summary(plan: Plan): string {
  if (!hasChanges(plan)) return "Plan: no resource changes.";
  const tally = (verdict: string): number => plan.resources.filter((resource) => resource.verdict === verdict).length;
  const parts = Object.entries(WORDING).map(([verdict, { verb }]) => `${tally(verdict)} to ${verb}`);
  return `Plan: ${parts.join(", ")}, ${tally("unchanged")} unchanged.`;
}
