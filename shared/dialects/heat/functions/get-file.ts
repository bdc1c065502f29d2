import { TemplateError } from "../../../template/diagnostics.ts";
import { findFile } from "../../files.ts";
import { expectString, type FunctionDefinition } from "./definition.ts";

export const getFile: FunctionDefinition = {
  description: "Gives the text of a file that was sent with the template.",
  names: (name) => ({ kind: "file", name }),
  apply(name, _scope, { files, file }) {
    const found = findFile(files, expectString(name, "The file's name"), file);
    if (!found) throw new TemplateError("MissingFile", "The computed name is not among the files sent.");
    return found.content;
  },
};
