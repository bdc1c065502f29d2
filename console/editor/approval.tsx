import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Plan } from "../../cli/api-types.ts";
import type { Choices } from "./requests.ts";

interface Props {
  readonly name: string;
  readonly plan: Plan;
  readonly rolledBack: boolean;
  readonly isBusy: boolean;
  onBack(): void;
  onDeploy(choices: Choices): void;
}

/** The last word on a plan. As in the CLI, consent to a loss of data is the stack's name, typed out. */
export function Approval({ name, plan, rolledBack, isBusy, onBack, onDeploy }: Props): JSX.Element {
  const [typed, setTyped] = useState("");
  const [rollsBack, setRollsBack] = useState(rolledBack);
  const losses = plan.resources.flatMap(({ name, dataLost }) => dataLost.map((loss) => ({ name, loss })));
  const destroysData = losses.length > 0;
  const mayDeploy = !isBusy && (!destroysData || typed === name);
  const submit = (event: Event): void => {
    event.preventDefault();
    if (mayDeploy) onDeploy({ rollsBack, destroysData });
  };
  return (
    <form class="card editor-side" onSubmit={submit}>
      {destroysData && (
        <div class="notice bad losses">
          <h3>This destroys data</h3>
          <ul>
            {losses.map(({ name, loss }) => (
              <li key={name + loss}>
                <strong>{name}</strong>: {loss}
              </li>
            ))}
          </ul>
          <p>A rollback does not bring it back.</p>
          <label class="field">
            <span>
              To agree, type <code>{name}</code>
            </span>
            <input value={typed} autocomplete="off" onInput={(event) => setTyped(event.currentTarget.value)} />
          </label>
        </div>
      )}
      <label>
        <input type="checkbox" checked={rollsBack} onChange={(event) => setRollsBack(event.currentTarget.checked)} />{" "}
        Roll back if it fails
      </label>
      <div class="editor-row">
        <button type="submit" class={destroysData ? "danger" : "primary"} disabled={!mayDeploy}>
          {destroysData ? "Destroy data and deploy" : "Deploy"}
        </button>
        <button type="button" disabled={isBusy} onClick={onBack}>
          Back
        </button>
      </div>
    </form>
  );
}
