import { expect, test } from "vitest";
import { chooseTarget } from "../../functions/host-worker/targets.ts";

// Only the choice is tested: no name is looked up, and no connection is opened.
const resolvesTo =
  (...ips) =>
  async () =>
    ips.map((address) => ({ address }));
const settingsAllowing = async (address, ...ips) => {
  const settings = ["aws", "embedded", "sandbox"];
  const targets = await Promise.all(settings.map((one) => chooseTarget(address, one, resolvesTo(...ips))));
  return settings.filter((_, i) => "ip" in targets[i]);
};

test.each(["169.254.169.254", "::ffff:169.254.170.2", "2852039166", "fd00:ec2::254", "fe80::1", "0.0.0.0", "::"])(
  "%s is refused everywhere, also behind a name",
  async (ip) => {
    expect(await settingsAllowing(ip)).toEqual([]);
    expect(await settingsAllowing("host.example", "10.0.0.1", ip)).toEqual([]);
  },
);

test.each(["127.0.0.1", "127.1", "::1", "::ffff:127.0.0.1"])("%s is refused on AWS only", async (ip) => {
  expect(await settingsAllowing(ip)).toEqual(["embedded", "sandbox"]);
  expect(await settingsAllowing("localhost", ip)).toEqual(["embedded", "sandbox"]);
});

test("other hosts are reached at the address that was checked, but not from the sandbox", async () => {
  expect(await settingsAllowing("10.0.0.1")).toEqual(["aws", "embedded"]);
  expect(await chooseTarget("host.example", "aws", resolvesTo("fd12::1", "10.0.0.1"))).toEqual({ ip: "10.0.0.1" });
});
