import { quote } from "../../../hosts/job-files.ts";

export interface Placement {
  /** A relative one starts from the user's home. */
  readonly path: string;
  readonly useSudo: boolean;
}

export interface PlacedFile extends Placement {
  readonly text: string;
  /** "user" or "user:group". */
  readonly owner: string;
  /** Octal digits. */
  readonly mode: string;
}

/** Ends the output of a program that succeeded, after whatever a login script printed. */
export const SUCCESS = "hearth-ok";

/** The draft is beside the file, so that the rename is atomic, and is private until it has its owner. */
const PLACE = `
[ ! -d "$path" ] || { echo "It is a folder." >&2; exit 1; }
draft=$(mktemp "\${path%/*}/.hearth.XXXXXX") || exit 1
trap 'rm -f "$draft"' EXIT
trap 'exit 1' HUP INT TERM PIPE
cat >"$draft" && [ $(wc -c <"$draft") -eq "$bytes" ] || exit 1
chown -- "$first" "$draft" 2>/dev/null || chown -- "$owner" "$draft" || exit 1
chmod "$mode" "$draft" && mv -f "$draft" "$path"`;

/** Prints a difference on each line that starts with "differs: ". */
const INSPECT = `
wanted=$(cksum)
has() { [ -n "$(find "$path" -prune "$@" 2>/dev/null)" ]; }
if [ ! -f "$path" ]; then echo "differs: the file is gone"; else
  [ ! -r "$path" ] || [ "$(cksum <"$path")" = "$wanted" ] || echo "differs: its content has changed"
  has -perm "$mode" || echo "differs: its mode is not $mode"
  has -user "\${owner%%:*}" && case $owner in *:?*) has -group "\${owner#*:}";; esac || echo "differs: its owner has changed"
fi`;

export function placeProgram(file: PlacedFile): string {
  const { text, owner, mode, useSudo } = file;
  // Without sudo, Cloudify also gives the file to the group that is named as its user.
  const first = useSudo || owner.includes(":") ? owner : `${owner}:${owner}`;
  return program(file, PLACE, { owner, first, mode, bytes: String(Buffer.byteLength(text)) }, text);
}

export function inspectProgram(file: PlacedFile): string {
  return program(file, INSPECT, { owner: file.owner, mode: file.mode }, file.text);
}

export function differencesIn(output: string): string[] {
  return Array.from(output.matchAll(/^differs: (.*)$/gm), ([, difference = ""]) => difference);
}

export function removeProgram(placement: Placement): string {
  return program(placement, 'rm -f "$path"');
}

/** The content goes through a pipe, where no other user can see it. The braces keep half a program from running. */
function program({ path, useSudo }: Placement, body: string, more: Record<string, string> = {}, input = ""): string {
  const variables = Object.entries({ path: path.startsWith("/") ? path : `./${path.replace(/^~\//, "")}`, ...more });
  const script = [...variables.map(([name, value]) => `${name}=${quote(value)}`), body].join("\n");
  return `{
cd 2>/dev/null
printf %s ${quote(input)} | ${useSudo ? "sudo -n " : ""}sh -c ${quote(script)} && echo ${SUCCESS}
} </dev/null
`;
}
