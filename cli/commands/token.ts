import { fieldOf, type Item, listOf } from "../api-types.ts";
import { bodyOf, endpointFromEnvironment } from "../http.ts";
import { printable, printJson, stderr, stdout } from "../terminal.ts";
import { callTokens, mint, projectIn } from "../tokens.ts";

interface ListOptions {
  readonly project?: string;
  readonly json?: boolean;
}

interface CreateOptions extends ListOptions {
  readonly role: string;
  readonly ttl?: number;
}

interface ListedToken extends Item {
  readonly role: string;
  readonly expires_at: string;
}

export async function createToken({ project, role, ttl, json }: CreateOptions): Promise<void> {
  const endpoint = endpointFromEnvironment();
  const minted = await mint(endpoint, { project: project ?? projectIn(endpoint), role, ttl_seconds: ttl });
  if (json) printJson(minted.raw);
  else stdout.line(minted.token);
}

export async function listTokens({ project, json }: ListOptions): Promise<void> {
  const endpoint = endpointFromEnvironment();
  const query = `?project=${encodeURIComponent(project ?? projectIn(endpoint))}`;
  const listed = fieldOf(bodyOf(await callTokens(endpoint, "GET", query)), "tokens");
  if (json) return printJson(listed);
  const rows = listOf<ListedToken>(listed).map((token) => [token.id, token.role, token.expires_at]);
  if (rows.length === 0) stderr.line('There are no tokens. "hearth token" makes one.');
  else stdout.table([["ID", "ROLE", "EXPIRES"], ...rows]);
}

export async function revokeToken(id: string, { json }: { readonly json?: boolean }): Promise<void> {
  await callTokens(endpointFromEnvironment(), "DELETE", `/${encodeURIComponent(id)}`);
  if (json) printJson(new Map([["revoked", id]]));
  else stdout.line(`Revoked ${printable(id)}.`);
}
