import { type JSX, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Editor } from "./editor/editor.tsx";
import { type Route, routeOf } from "./routes.ts";
import { currentSession, endSession, type Session, startSession, takeSessionFromAddress } from "./session.ts";
import { SignIn } from "./sign-in.tsx";
import { StackPage } from "./stack/page.tsx";
import { StackList } from "./stack-list.tsx";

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
  useLayoutEffect(() => {
    addEventListener("hashchange", () => setPlace(here()));
    addEventListener("signout", (event) => setPlace({ ...here(), signOutReason: (event as CustomEvent).detail }));
  }, []);

  const subject = route.page === "list" ? "Stacks" : (route.stack?.name ?? "Deploy");
  useLayoutEffect(() => {
    document.title = `${session ? subject : "Sign in"} · Hearth`;
    // The link that led here is gone, so the keyboard would start again from the top.
    document.querySelector("main")?.focus({ preventScroll: true });
  }, [subject, route.page, session?.token]);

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
      <main key={session?.project} tabIndex={-1}>
        {session ? <Page route={route} /> : <SignIn reason={signOutReason} onSignIn={signIn} />}
      </main>
    </>
  );
}

function Page({ route }: { readonly route: Route }): JSX.Element {
  if (route.page === "editor") return <Editor key={route.stack?.id} stack={route.stack} />;
  if (route.page === "stack") return <StackPage key={route.stack.id} address={route.stack} tab={route.tab} />;
  return <StackList />;
}

render(<App />, document.body);
