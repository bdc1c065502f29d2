import { unzipSync } from "fflate";
import { LIMITS } from "../../shared/limits.ts";
import { looksLikeEnvironment, type SourceFile, type Sources } from "./source-files.ts";

const ARCHIVE = /\.(?:zip|csar)$/i;
/** The blueprint that another deploys travels in Base64. */
const CHILD_ARCHIVE = /\.(?:zip|tar\.gz|tgz)$/i;
/** Such as .git and .env, and what macOS adds to a zip. */
const PRIVATE = /(?:^|\/)(?:\.[^./]|__MACOSX\/)/;
const MANIFEST = "hearth.yaml";
const MOST_NAMED = 5;

type Entry = readonly [path: string, bytes: Uint8Array];

export interface Upload {
  readonly files: Sources;
  /** About what was chosen but is not used. */
  readonly notes: readonly string[];
}

/** Reads loose files, a folder or one zip. Throws if they could not fit in a request. */
export async function readUpload(chosen: readonly File[]): Promise<Upload> {
  const [first] = chosen;
  const isFolder = Boolean(first?.webkitRelativePath);
  const isArchive = first !== undefined && chosen.length === 1 && !isFolder && ARCHIVE.test(first.name);
  const entries = withoutWrapping(await (isArchive ? unzip(first) : readAll(chosen)));
  const files: SourceFile[] = [];
  const binary: string[] = [];
  for (const [name, bytes] of entries) {
    const text = CHILD_ARCHIVE.test(name) ? toBase64(bytes) : decode(bytes);
    if (text === undefined) binary.push(name);
    // A folder may hold several environments, of which none is meant.
    else files.push({ name, text, role: isFolder || isArchive ? "file" : roleOf(name, text) });
  }
  return { files: files.sort((a, b) => a.name.localeCompare(b.name)), notes: notesOn(files, binary) };
}

function roleOf(name: string, text: string): SourceFile["role"] {
  return name !== MANIFEST && looksLikeEnvironment({ name, text }) ? "environment" : "file";
}

function notesOn(files: Sources, binary: readonly string[]): string[] {
  const unused = files.filter(({ name, text, role }) => role !== roleOf(name, text)).map(({ name }) => name);
  return [
    binary.length > 0 && `Left out, as not UTF-8 text: ${listed(binary)}.`,
    unused.length > 0 && `Not used as an environment unless you choose so: ${listed(unused)}.`,
    files.some(({ name }) => name === MANIFEST) &&
      `The console does not read ${MANIFEST}. Choose the template, environments and values here.`,
  ].filter((note) => note !== false);
}

function listed(names: readonly string[]): string {
  const others = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

async function readAll(chosen: readonly File[]): Promise<Entry[]> {
  const spend = allowance();
  const wanted = chosen.filter((file) => !PRIVATE.test(file.webkitRelativePath.replace(/^[^/]*/, "")));
  for (const { name, size } of wanted) spend(name, size);
  return Promise.all(
    wanted.map(async (file) => [file.webkitRelativePath || file.name, new Uint8Array(await file.arrayBuffer())]),
  );
}

async function unzip(archive: File): Promise<Entry[]> {
  if (archive.size > LIMITS.archiveBytes) throw new TooLarge(archive.name, LIMITS.archiveBytes);
  const spend = allowance();
  try {
    const files = unzipSync(new Uint8Array(await archive.arrayBuffer()), {
      filter: ({ name, size, originalSize }) => {
        if (name.endsWith("/") || PRIVATE.test(name)) return false;
        spend(name, Math.max(size, originalSize));
        return true;
      },
    });
    return Object.entries(files);
  } catch (error) {
    throw error instanceof TooLarge ? error : new Error(`"${archive.name}" cannot be read as a zip archive.`);
  }
}

class TooLarge extends Error {
  constructor(name: string, limit: number) {
    super(`With "${name}", the files exceed the limit of ${limit / 2 ** 20} MB. Choose only those that are needed.`);
  }
}

function allowance(): (name: string, bytes: number) => void {
  let left: number = LIMITS.requestBytes;
  return (name, bytes) => {
    left -= bytes;
    if (left < 0) throw new TooLarge(name, LIMITS.requestBytes);
  };
}

/** A folder's own name comes before every path in it. */
function withoutWrapping(entries: readonly Entry[]): Entry[] {
  const folder = /^[^/]+\//.exec(entries[0]?.[0] ?? "")?.[0] ?? "";
  const start = entries.every(([path]) => path.startsWith(folder)) ? folder.length : 0;
  return entries.map(([path, bytes]) => [path.slice(start), bytes]);
}

function decode(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
