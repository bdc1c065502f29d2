import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Editor } from "./editor/editor.tsx";
import { type Route, routeOf } from "./routes.ts";
import { currentSession, endSession, type Session, startSession, takeSessionFromAddress } from "./session.ts";
import { SignIn } from "./sign-in.tsx";

interface Place {
  readonly session?: Session;
  readonly route: Route;
  readonly signOutReason?: string;
}

function here(): Place {
  takeSessionFromAddress();
  return { session: currentSession(), route: routeOf(location.hash) };
}

function App(): JSX.Element {
  const [{ session, route, signOutReason }, setPlace] = useState(here);
  useEffect(() => {
    addEventListener("hashchange", () => setPlace(here()));
    addEventListener("signout", (event) => setPlace({ ...here(), signOutReason: (event as CustomEvent).detail }));
    setPlace(here());
  }, []);

  function signIn(session: Session): void {
    startSession(session);
    setPlace(here());
  }

  return (
    <>
      <header class="bar">
        <a class="brand" href="#/">
          <img src="/console/icon.svg" alt="" width="22" height="22" />
          Hearth
        </a>
        {session && (
          <>
            <span class="muted">
              Project <b>{session.project}</b>
            </span>
            <button type="button" onClick={() => endSession()}>
              Sign out
            </button>
          </>
        )}
      </header>
      <main key={session?.project}>
        {session ? <Page route={route} /> : <SignIn reason={signOutReason} onSignIn={signIn} />}
      </main>
    </>
  );
}

function Page({ route }: { readonly route: Route }): JSX.Element {
  if (route.page === "editor") return <Editor key={route.stack?.id} stack={route.stack} />;
  return <h1>Stacks</h1>;
}

render(<App />, document.body);
