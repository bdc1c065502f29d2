import { isUnknown } from "../../template/unknown.ts";
import { type Draft, resolveText } from "../cloud-init/draft.ts";
import { isMessage, multipart, textPart } from "../cloud-init/mime.ts";
import type { Context, PropertyPath } from "../context.ts";
import { defineResource } from "../resource-type.ts";
import { list, type PropertiesOf, record, string } from "../schema.ts";
import { GROUP } from "../software/config.ts";
import { publishConfig } from "./software-config.ts";

const PART = {
  config: string("The part's text, or the id of a config.", { required: true }),
  filename: string("A file name for it. Without its ending, it is also the default subtype."),
  type: string("With multipart, it is a MIME message whose parts are added.", {
    default: "text",
    allowed: ["text", "multipart"],
  }),
  subtype: string("What follows text/ in its content type, such as x-shellscript."),
};

type Part = PropertiesOf<typeof PART>;

const SUBTYPE = /^[\w.+-]+$/;
const KNOWN_TO_CLOUD_INIT = /^(plain|jinja2|part-handler|cloud-(config|boothook).*|x-(shellscript|include).*)$/;

export const multipartMime = defineResource({
  name: "OS::Heat::MultipartMime",
  description: "Several configs as one MIME message for cloud-init. Its id, as user data, stands for the message.",
  properties: { group: GROUP, parts: list("The parts, in order.", record("A part.", PART)) },
  attributes: { config: { description: "The message. It is masked, since any part may hold a secret.", secret: true } },
  cloudFree: true,

  deploy(context, { group, parts }) {
    const written = parts.flatMap((part, index) => writePart(context, part, ["parts", index]) ?? []);
    const text = multipart(written.map((part) => part.text));
    return publishConfig(context, { text, isPartial: written.some((part) => part.isPartial) }, { group });
  },
});

function writePart(context: Context, part: Part, path: PropertyPath): Draft | undefined {
  const { text, isPartial } = resolveText(context, part.config);
  if (isUnknown(part.filename) || isUnknown(part.subtype)) return { text, isPartial: true };
  if (part.type === "multipart") {
    if (isMessage(text) || isPartial) return { text, isPartial };
    context.warn("PartNotRead", "This part is left out, as in Heat: its type is multipart, but it is not MIME.", path);
    return undefined;
  }
  if (isMessage(text)) {
    context.warn("PartNotRead", "This part is a MIME message, which cloud-init reads only with type: multipart.", path);
  }
  return { text: textPart(text, { subtype: subtypeOf(context, part, path), filename: part.filename }), isPartial };
}

function subtypeOf(context: Context, { subtype, filename }: Part, path: PropertyPath): string | undefined {
  if (subtype && !SUBTYPE.test(subtype)) {
    throw context.invalid("InvalidProperty", "A subtype is one word, such as x-shellscript.", [...path, "subtype"]);
  }
  const stem = filename?.replace(/(?<=.)\.[^.]*$/, "");
  if (subtype || !stem || !SUBTYPE.test(stem)) return subtype || undefined;
  if (!KNOWN_TO_CLOUD_INIT.test(stem)) {
    const message =
      "As in Heat, this part's subtype comes from its filename, and cloud-init skips those it does not know. Add subtype: plain.";
    context.warn("PartNotRead", message, [...path, "filename"]);
  }
  return stem;
}
