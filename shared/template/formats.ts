import { isIP } from "node:net";

/** Heat's custom constraints that need no cloud. Each says why a text is wrong, without quoting it. */
export const FORMATS: ReadonlyMap<string, (text: string) => string | undefined> = new Map([
  ["ip_addr", checkAddress],
  ["net_cidr", checkCidr],
  ["ip_or_cidr", (text: string) => (text.includes("/") ? checkCidr(text) : checkAddress(text))],
  ["mac_addr", checkMac],
  ["dns_name", checkDnsName],
  [
    "dns_domain",
    (text: string) => (text === "" || text.endsWith(".") ? checkDnsName(text) : "It must end with a dot."),
  ],
  ["rel_dns_name", (text: string) => (text.endsWith(".") ? "It must not end with a dot." : checkDnsName(text, 252))],
  ["iso_8601", checkTime],
  ["timezone", checkTimeZone],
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

function checkDnsName(text: string, longest = 255): string | undefined {
  if (text === "") return undefined;
  const name = text.replace(/\.$/, "");
  const labels = name.split(".");
  const isNumbered = labels.length > 1 && text.endsWith(".") && /^\d+$/.test(labels.at(-1) ?? "");
  const isValid =
    name.length <= longest && !isNumbered && labels.every((label) => /^(?!-)[a-z\d-]{1,63}(?<!-)$/.test(label));
  return isValid ? undefined : "It is not a DNS name, made of lower-case letters, digits, hyphens and dots.";
}

const TIME =
  /^(\d{4})(?:-?(\d\d?)(?:-?(\d\d?)(?:[ T]([01]\d|2[0-3])(?::?[0-5]\d(?::?[0-5]?\d(?:[.,]\d+)?)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?)?)?$/;

function checkTime(text: string): string | undefined {
  const [, year, month = "1", day = "1"] = TIME.exec(text) ?? [];
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  return date.getUTCMonth() === Number(month) - 1
    ? undefined
    : "It is not an ISO 8601 time, such as 2030-01-31T12:00:00Z.";
}

function checkTimeZone(text: string): string | undefined {
  try {
    if (text !== "") new Intl.DateTimeFormat("en", { timeZone: text });
    return undefined;
  } catch {
    return "It is not a time zone, such as Europe/Oslo.";
  }
}
