import { useEffect, useState } from "preact/hooks";
import type { Plan } from "../../cli/api-types.ts";
import { type StackAddress, stackHref } from "../routes.ts";
import type { Entries } from "./form.ts";
import { type Choices, type Deployed, type Draft, deploy, loadDeployed, preview, type Target } from "./requests.ts";
import { BLANK, type Sources } from "./source-files.ts";
import { type Findings, findingsOf, useValidation } from "./use-validation.ts";

/** What is deployed is what was planned, whatever has been typed since. */
interface Review {
  readonly target: Target;
  readonly draft: Draft;
  readonly plan: Plan;
}

/** The state of the deploy flow, and the steps that move it on. */
export function useDraft(stack: StackAddress | undefined) {
  const [name, setName] = useState(stack?.name ?? "");
  const [sources, setSources] = useState(BLANK);
  const [entries, setEntries] = useState<Entries>(new Map());
  const [deployed, setDeployed] = useState<Deployed>();
  const [review, setReview] = useState<Review>();
  const [refusal, setRefusal] = useState<Findings>();
  const [isBusy, setBusy] = useState(false);
  const [wantsPlan, setWantsPlan] = useState(false);
  const validation = useValidation(sources, deployed);

  async function attempt(step: () => Promise<void>): Promise<void> {
    setRefusal(undefined);
    setBusy(true);
    await step().catch((error) => setRefusal(findingsOf(error)));
    setBusy(false);
  }

  useEffect(() => void (stack && attempt(async () => setDeployed(await loadDeployed(stack)))), []);

  // Which entries are sent, and how, depends on the form, so a plan waits for the latest one.
  useEffect(() => {
    if (!wantsPlan || validation.isChecking) return;
    setWantsPlan(false);
    const [target, draft] = [stack ?? { name }, { sources, entries, form: validation.form }];
    void attempt(async () => setReview({ target, draft, plan: await preview(target, draft) }));
  }, [wantsPlan, validation.isChecking]);

  return {
    name,
    sources,
    entries,
    deployed,
    validation,
    review,
    refusal,
    isBusy: isBusy || wantsPlan,
    setName,
    setSources(sources: Sources): void {
      setSources(sources);
      setRefusal(undefined);
    },
    enter(name: string, entry: string | null | undefined): void {
      const next = new Map(entries);
      if (entry === undefined) next.delete(name);
      else next.set(name, entry);
      setEntries(next);
    },
    plan: (): void => setWantsPlan(true),
    back: (): void => setReview(undefined),
    deploy: (choices: Choices): Promise<void> =>
      attempt(async () => review && location.assign(stackHref(await deploy(review.target, review.draft, choices)))),
  };
}
