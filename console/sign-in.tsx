import type { JSX, TargetedSubmitEvent } from "preact";
import type { Session } from "./session.ts";
import { Problem } from "./status.tsx";

interface Props {
  /** Why the last session ended. */
  readonly reason?: string;
  onSignIn(session: Session): void;
}

export function SignIn({ reason, onSignIn }: Props): JSX.Element {
  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    onSignIn({ project: String(form.get("project")).trim(), token: String(form.get("token")).trim() });
  }

  return (
    <form class="card sign-in" onSubmit={submit}>
      <h1>Sign in</h1>
      <Problem message={reason} />
      <label>
        Project
        <input name="project" required pattern=".*\S.*" defaultValue="default" />
      </label>
      <label>
        Token
        <input name="token" type="password" required pattern="\s*[!-~]+\s*" autocomplete="off" />
      </label>
      <button type="submit" class="primary">
        Sign in
      </button>
      <p class="muted">
        <code>hearth token</code> makes a token, and <code>hearth console</code> opens this page signed in.
      </p>
    </form>
  );
}
