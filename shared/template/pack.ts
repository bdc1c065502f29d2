import { type FileReference, referencedFiles } from "../dialects/references.ts";

export interface WantedFile {
  readonly key: string;
  readonly role: FileReference["role"] | "environment";
}

/** A file's text. Undefined if there is none, or with `ifText` if it is not text. Throws once too much has been read. */
export type ReadFile = (key: string, ifText?: boolean) => Promise<string | undefined>;

/**
 * The text of `roots` and of every file that they name, however indirectly, by key. A missing file or a URL is left
 * out, so that the compiler reports it at the line that names it. The entry template comes first.
 */
export async function pack(roots: readonly WantedFile[], read: ReadFile): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const visited = new Set<string>();
  const queue = [...roots];
  for (const { key, role } of queue) {
    // One file can be both text to embed and a template to follow.
    const visit = `${role} ${key}`;
    if (visited.has(visit) || key.includes("://")) continue;
    visited.add(visit);
    const text = files.get(key) ?? (await read(key, role === "asset" || role === "resource"));
    if (text === undefined) continue;
    files.set(key, text);
    if (role === "data" || role === "asset") continue;
    for (const reference of referencedFiles(text, key, role, roots[0]?.key)) queue.push(reference);
  }
  return files;
}
