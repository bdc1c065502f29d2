export type Header = readonly [name: string, value: string];

/** One REST call, as the host worker is told it. */
export interface HttpRequest {
  readonly action: "http";
  /** Such as "https://example.org:8443". The first that can be connected to gets the call. */
  readonly origins: readonly string[];
  /** The path and query. */
  readonly target: string;
  readonly method: string;
  /** Names are in lower case. */
  readonly headers: readonly Header[];
  readonly body?: string;
  readonly bodyHoldsCredentials: boolean;
  /** Whether the body of a successful reply is of no use. */
  readonly ignoresBody: boolean;
  /** Whether to check the server's certificate, or the authorities to check it against. */
  readonly verify: boolean | string;
  /** The client's certificate and key, as PEM. */
  readonly identity?: string;
  /** URLs by scheme, by "scheme://host", or under "all". */
  readonly proxies: Readonly<Record<string, string>>;
  readonly connectMs: number;
  /** For the start of the reply, and between its pieces. */
  readonly readMs: number;
}

/** The `output` of an answered call, as JSON. */
export interface HttpResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly cookies: readonly Header[];
  /** Decompressed, in Base64. */
  readonly body: string;
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}
