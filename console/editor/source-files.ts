/** A file of the deployment, under the name that the others know it by. */
export interface SourceFile {
  readonly name: string;
  readonly text: string;
  /** Exactly one file is the template. */
  readonly role: "template" | "environment" | "file";
}

export type Sources = readonly SourceFile[];

export const BLANK: Sources = [{ name: "template.yaml", text: "", role: "template" }];

const CSAR_METADATA = "TOSCA-Metadata/TOSCA.meta";
const DOCUMENT = /\.(?:ya?ml|template|json)$/;
const TEMPLATE_KEY = /(?:heat_template_version|TemplateFormatVersion|tosca_definitions_version|^Resources)["']?\s*:/m;
const ENVIRONMENT_KEY = /(?:^|")(?:parameters|parameter_defaults|resource_registry)"?\s*:/m;

export function templateOf(sources: Sources): SourceFile {
  return sources.find(({ role }) => role === "template") ?? { name: "template.yaml", text: "", role: "template" };
}

export function hasTemplate(sources: Sources): boolean {
  return templateOf(sources).text.trim() !== "";
}

export function looksLikeEnvironment({ name, text }: Omit<SourceFile, "role">): boolean {
  return DOCUMENT.test(name) && !TEMPLATE_KEY.test(text) && ENVIRONMENT_KEY.test(text);
}

/** A file replaces the text of its namesake. While there is no template, the likeliest newcomer becomes it. */
export function withFiles(sources: Sources, added: Sources): Sources {
  const byName = new Map(sources.map((file) => [file.name, file]));
  const entry = hasTemplate(sources) ? undefined : likelyEntry(added);
  if (entry) byName.delete(templateOf(sources).name);
  for (const file of added) {
    byName.set(file.name, { ...file, role: file === entry ? "template" : (byName.get(file.name)?.role ?? file.role) });
  }
  return [...byName.values()];
}

/** Making one file the template makes the former an ordinary file. */
export function withChange(sources: Sources, changed: SourceFile, change: Partial<SourceFile>): Sources {
  return sources.map((file) => {
    if (file === changed) return { ...file, ...change };
    return change.role === "template" && file.role === "template" ? { ...file, role: "file" } : file;
  });
}

export function unusedName(sources: Sources, stem: string, extension: string): string {
  for (let i = 1; ; i++) {
    const name = `${stem}${i > 1 ? `-${i}` : ""}${extension}`;
    if (!sources.some((file) => file.name === name)) return name;
  }
}

/** What a CSAR's metadata names, or else the highest template that no other mentions. The user can choose another. */
function likelyEntry(files: Sources): SourceFile | undefined {
  const metadata = files.find(({ name }) => name === CSAR_METADATA)?.text ?? "";
  const declared = /^Entry-Definitions:[ \t]*(?:\.\/)?(\S.*)/m.exec(metadata)?.[1]?.trim();
  const depth = ({ name }: SourceFile): number => name.split("/").length;
  const templates = files.filter(({ text }) => TEMPLATE_KEY.test(text)).sort((a, b) => depth(a) - depth(b));
  const isUsed = (file: SourceFile): boolean => {
    const base = file.name.slice(file.name.lastIndexOf("/") + 1);
    return files.some((other) => other !== file && DOCUMENT.test(other.name) && mentions(other.text, base));
  };
  return (
    files.find(({ name }) => name === declared) ??
    templates.find((file) => !isUsed(file)) ??
    templates[0] ??
    files.find(({ name, role }) => role === "file" && DOCUMENT.test(name))
  );
}

function mentions(text: string, name: string): boolean {
  return text.includes(name) && text.split("\n").some((line) => line.split("#")[0]?.includes(name));
}
