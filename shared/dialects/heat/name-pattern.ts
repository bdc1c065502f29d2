import { Pattern } from "../../template/pattern.ts";

const TOKEN = /\*+|\?|\[(!?)(\][^\]]*|[^\]]+)\]|[^\w\u0080-\uffff]/g;

export function isNamePattern(name: string): boolean {
  return /[*?[]/.test(name);
}

/** A pattern for whole names, with the shell's `*`, `?`, `[a-c]` and `[!a-c]`. Throws TemplateError if it is faulty. */
export function namePattern(glob: string): Pattern {
  const source = glob.replace(TOKEN, (token, negation: string | undefined, members: string | undefined) => {
    if (members !== undefined) return `[${negation ? "^" : ""}${members.replace(/[\\^[\]]/g, "\\$&")}]`;
    if (token.startsWith("*")) return ".*";
    return token === "?" ? "." : `\\${token}`;
  });
  return new Pattern(`(?s)${source}\\Z`);
}
