export interface Session {
  readonly project: string;
  readonly token: string;
}

// Session storage outlasts a reload, but not the tab.
const KEY = "hearth.session";

export function currentSession(): Session | undefined {
  return JSON.parse(sessionStorage.getItem(KEY) ?? "null") ?? undefined;
}

export function startSession(session: Session): void {
  sessionStorage.setItem(KEY, JSON.stringify(session));
}

/** Tells the page, with the reason to show if it was not the user's wish. */
export function endSession(reason?: string): void {
  sessionStorage.removeItem(KEY);
  dispatchEvent(new CustomEvent("signout", { detail: reason }));
}

/** `hearth console` opens `#project=…&token=…`. The token must not stay in the address. */
export function takeSessionFromAddress(): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  const token = fields.get("token");
  if (!token) return;
  history.replaceState(null, "", "#/");
  startSession({ project: fields.get("project") ?? "default", token });
}
