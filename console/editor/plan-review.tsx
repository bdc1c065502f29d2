import type { JSX } from "preact";
import type { Plan, PlannedResource, PropertyChange, Verdict } from "../../cli/api-types.ts";
import { diffValue } from "../../cli/value-diff.ts";

/** Gravest first, which is the order they are shown in. */
const WORDING = {
  deleted: { verb: "delete", participle: "deleted", tone: "bad" },
  replaced: { verb: "replace", participle: "replaced", tone: "bad" },
  updated: { verb: "update", participle: "updated in place", tone: "warn" },
  added: { verb: "create", participle: "created", tone: "good" },
} as const satisfies Record<Exclude<Verdict, "unchanged">, unknown>;

type Wording = (typeof WORDING)[keyof typeof WORDING];

const TONES = { "+": "good", "-": "bad", "~": "warn", " ": "" };

export function PlanReview({ plan: { resources } }: { readonly plan: Plan }): JSX.Element {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const having = (wanted: string): PlannedResource[] =>
    resources.filter(({ verdict }) => verdict === wanted).sort((a, b) => compare(a.name, b.name));
  const groups = Object.entries(WORDING)
    .map(([verdict, wording]) => ({ wording, members: having(verdict) }))
    .filter(({ members }) => members.length > 0);
  const unchanged = having("unchanged").length;
  return (
    <>
      <ul class="plan-tally" aria-label="Summary">
        {groups.length === 0 && <li>No resource changes</li>}
        {groups.map(({ wording: { verb, tone }, members }) => (
          <li key={verb} class={tone}>
            {members.length} to {verb}
          </li>
        ))}
        {unchanged > 0 && <li>{unchanged} unchanged</li>}
      </ul>
      <ul class="plan-list" aria-label="Changes">
        {groups.flatMap(({ wording, members }) =>
          members.map((resource) => <Entry key={wording.verb + resource.name} resource={resource} wording={wording} />),
        )}
      </ul>
    </>
  );
}

function Entry({ resource, wording }: { resource: PlannedResource; wording: Wording }): JSX.Element {
  const { name, type, verdict, undecided, changes, notes, dataLost } = resource;
  const heading = (
    <>
      <strong>{name}</strong> <code>{type}</code>{" "}
      <span class="plan-verdict">
        {undecided && verdict !== "added" ? "may" : "will"} be {wording.participle}
        {dataLost.length > 0 && ", losing data"}
      </span>
    </>
  );
  if (changes.length + notes.length === 0) {
    return (
      <li class={wording.tone}>
        <div class="plan-heading">{heading}</div>
      </li>
    );
  }
  return (
    <li class={wording.tone}>
      <details open={verdict !== "added" || notes.length > 0}>
        <summary class="plan-heading">{heading}</summary>
        <div class="plan-diff">{changes.flatMap(diffOf)}</div>
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </details>
    </li>
  );
}

function diffOf({ property, before, after, known_later, forces_replacement }: PropertyChange): JSX.Element[] {
  return diffValue(property, before, after).map(({ mark, depth, text }, i) => (
    <div key={`${property} ${i}`}>
      {"    ".repeat(depth)}
      <b class={TONES[mark]}>{mark}</b> {text}
      {i === 0 && forces_replacement && <b class="bad"> {known_later ? "may force" : "forces"} replacement</b>}
    </div>
  ));
}
