import { LIMITS } from "../shared/limits.ts";
import { Failure, messageOf } from "./failure.ts";

const TIMEOUT_MS = 60_000;

export function isWebAddress(name: string): boolean {
  return /^https?:\/\//i.test(name);
}

/** One that could not fit in a request is cut just past the limit, where its reader refuses it. */
export async function download(url: string): Promise<Buffer> {
  try {
    const { ok, status, body } = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!ok) throw new Error(`the server answered ${status}`);
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > LIMITS.requestBytes) break;
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new Failure(`Cannot fetch ${url} (${messageOf(cause)}).`);
  }
}
