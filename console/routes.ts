export interface StackAddress {
  readonly name: string;
  readonly id: string;
}

export type Route =
  | { readonly page: "list" }
  | { readonly page: "editor"; readonly stack?: StackAddress }
  | { readonly page: "stack"; readonly stack: StackAddress; readonly tab: string };

/** The stack's path in the API. */
export function stackPath({ name, id }: StackAddress): string {
  return `/stacks/${encodeURIComponent(name)}/${encodeURIComponent(id)}`;
}

/** The stack's page in the console. */
export function stackHref(stack: StackAddress, tab?: string): string {
  return `#${stackPath(stack)}${tab ? `/${tab}` : ""}`;
}

/** An address that means nothing shows the list. */
export function routeOf(hash: string): Route {
  if (hash === "#/deploy") return { page: "editor" };
  const [, path = "", tab = ""] = /^#(\/stacks\/[^/]+\/[^/]+)\/?(\w*)$/.exec(hash) ?? [];
  const stack = addressIn(path);
  if (!stack) return { page: "list" };
  return tab === "update" ? { page: "editor", stack } : { page: "stack", stack, tab };
}

/** The stack that a URL ends with. */
export function addressIn(url: string): StackAddress | undefined {
  const [, name, id] = /\/stacks\/([^/]+)\/([^/]+)$/.exec(url) ?? [];
  try {
    return name && id ? { name: decodeURIComponent(name), id: decodeURIComponent(id) } : undefined;
  } catch {
    return undefined;
  }
}
