import { unescape as percentDecode } from "node:querystring";
import * as z from "zod";
import { STATUS_EVENT } from "../../shared/store/status-feed.ts";

/** S3 encodes a key as a form does: a space is "+", and a plus is "%2B". */
const key = z.string().transform((encoded) => percentDecode(encoded.replaceAll("+", " ")));

const object = z.object({
  key,
  size: z.number(),
  // While versioning is suspended there is none, and S3 calls the object's version "null".
  "version-id": z.string().default("null"),
  sequencer: z.string().regex(/^[\da-f]+$/i),
});

/** The EventBridge events that the queue carries. */
export const message = z.discriminatedUnion("detail-type", [
  z.object({
    "detail-type": z.literal("Object Created"),
    time: z.iso.datetime().transform(Date.parse),
    detail: z.object({ object }),
  }),
  z.object({
    "detail-type": z.literal(STATUS_EVENT.detailType),
    detail: z.object({ project: z.string(), stack_name: z.string() }),
  }),
  z.object({ "detail-type": z.literal("Scheduled Event") }),
  z.object({ "detail-type": z.literal("Object Deleted") }),
]);
