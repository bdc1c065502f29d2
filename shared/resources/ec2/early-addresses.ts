import { isUnknown } from "../../template/unknown.ts";
import type { Context } from "../context.ts";
import { labels } from "./labels.ts";
import { type AddressFacts, addressPart } from "./parts/address.ts";

// An Elastic IP that is needed before the resource that stands for it has run is a part that the two share.

const EARLY = "addresses needed early";
const SHARED_NAME = "address of ";

/** The Elastic IP of a resource that stands for one. */
export function ensureAddress(context: Context): AddressFacts {
  const name = SHARED_NAME + context.path.join("/");
  const isShared =
    (!context.rehearsing && context.foreseen(EARLY).includes(name)) ||
    context.sharedParts(addressPart).some((part) => part.name === name);
  const address = isShared
    ? sharedAddress(context, name)
    : context.ensure(addressPart, "address", { tags: labels({ Name: context.physicalName }) });
  if (isUnknown(address.id)) context.foresee(nameSubject(address.id), name);
  return address;
}

/** Lets `allocateEarly` find an address in the real run: by its id if it exists, or else by the name of its part. */
export function foreseeAddress(context: Context, subject: string, allocationId: string): void {
  const [name] = context.foreseen(nameSubject(allocationId));
  if (name) context.foresee(EARLY, name);
  context.foresee(subject, name ?? allocationId);
}

/** The id of the address that the rehearsal saw coming, if it saw one. */
export function allocateEarly(context: Context, subject: string): string | undefined {
  const coming = context.rehearsing ? undefined : context.foreseen(subject).at(-1);
  return coming?.startsWith(SHARED_NAME) ? sharedAddress(context, coming).id : coming;
}

function sharedAddress(context: Context, name: string): AddressFacts {
  return context.ensure(addressPart, name, { tags: labels({ Name: name }) }, { shared: true });
}

function nameSubject(allocationId: string): string {
  return `part name of ${allocationId}`;
}
