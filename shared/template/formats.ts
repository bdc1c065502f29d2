import { isIP } from "node:net";

/** Heat's custom constraints that need no cloud. Each says why a text is wrong, without quoting it. */
export const FORMATS: ReadonlyMap<string, (text: string) => string | undefined> = new Map([
  ["ip_addr", checkAddress],
  ["net_cidr", checkCidr],
  ["ip_or_cidr", (text: string) => (text.includes("/") ? checkCidr(text) : checkAddress(text))],
  ["mac_addr", checkMac],
]);

const MAC_NOTATIONS = [
  /^[\da-f]{1,2}([:-])[\da-f]{1,2}(?:\1[\da-f]{1,2}){4}$/i,
  /^[\da-f]{1,4}([:.-])[\da-f]{1,4}\1[\da-f]{1,4}$/i,
  /^[\da-f]{5,6}[:-][\da-f]{5,6}$/i,
  /^[\da-f]{11,12}$/i,
];

function checkAddress(text: string): string | undefined {
  return addressBits(text) ? undefined : "It is not an IP address, such as 10.0.0.5 or 2001:db8::5.";
}

function checkCidr(text: string): string | undefined {
  const [, address = "", prefix = ""] = /^([^/]*)\/(\d{1,3})$/.exec(text) ?? [];
  const bits = addressBits(address);
  if (!bits) return "It is not a network in CIDR notation, such as 10.0.0.0/24.";
  return Number(prefix) > bits ? `Its prefix length is more than ${bits}.` : undefined;
}

function checkMac(text: string): string | undefined {
  const isMac = MAC_NOTATIONS.some((notation) => notation.test(text));
  return isMac ? undefined : "It is not a MAC address, such as fa:16:3e:00:00:01.";
}

function addressBits(text: string): number | undefined {
  // Node accepts an IPv6 zone, as in fe80::1%eth0, which Heat does not.
  const family = text.includes("%") ? 0 : isIP(text);
  if (family === 0) return undefined;
  return family === 4 ? 32 : 128;
}
