import { TemplateError } from "../../../template/diagnostics.ts";
import { UNKNOWN } from "../../../template/unknown.ts";
import type { Lookup } from "../../lookup.ts";
import type { AddressFacts } from "../parts/address.ts";
import { present } from "../parts/steps.ts";

export interface ExistingAddress extends AddressFacts {
  readonly interfaceId: string | undefined;
  readonly privateIp: string | undefined;
}

/** A floating IP that is not the stack's own, by the id of its allocation. */
export const addressLookup: Lookup<ExistingAddress> = {
  name: "floating IP",
  async ask(id, { cloud }) {
    const address = /^eipalloc-[0-9a-f]+$/.test(id) ? await cloud.describe("address", id) : undefined;
    if (!address) {
      const message = `There is no floating IP "${id}" in ${cloud.region}. Give the id of an Elastic IP (eipalloc-...).`;
      throw new TemplateError("UnknownFloatingIp", message);
    }
    return {
      id,
      publicIp: present(address.PublicIp, "the address"),
      interfaceId: address.NetworkInterfaceId || undefined,
      privateIp: address.PrivateIpAddress || undefined,
    };
  },
  assume: (id) => ({ id, publicIp: UNKNOWN, interfaceId: UNKNOWN, privateIp: UNKNOWN }),
};
