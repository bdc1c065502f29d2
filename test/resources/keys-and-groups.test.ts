import { generateKeyPairSync } from "node:crypto";
import sshpk from "sshpk";
import { expect, test } from "vitest";
import { heat, nova, refusalOf, shownOf } from "../support/boot.ts";
import { expectCleanDelete, idsOf, replaced, succeeds } from "../support/cloud.ts";
import { attr, hot, outputs, ref, server } from "../support/templates.ts";
import { onMoto, startWorld, type World } from "../support/world.ts";
import { instanceOf } from "./templates.ts";

function publicKey(type: "ed25519" | "ec") {
  const { publicKey } = generateKeyPairSync(type as "ec", { namedCurve: "P-256" });
  return sshpk.parseKey(publicKey.export({ type: "spki", format: "pem" }), "pem").toString("ssh");
}
const blob = (key: string) => key.split(" ")[1];
async function keysIn(world: World) {
  const { KeyPairs } = await world.ec2("DescribeKeyPairs", { IncludePublicKey: true } as object);
  return Object.fromEntries(KeyPairs.map((key) => [key.KeyName, blob(key.PublicKey)]));
}

test("key pairs are imported or made, waited for, replaced under one name, and repaired", async () => {
  const world = await startWorld();
  const [one, two] = [publicKey("ed25519"), publicKey("ed25519")];
  const template = (public_key: string) =>
    hot(
      {
        byName: server({ key_name: "given" }),
        byReference: server({ key_name: ref("made") }),
        given: nova("KeyPair", { name: "given", public_key: `${public_key} é\r\n` }),
        made: nova("KeyPair", { name: "made", save_private_key: true }),
      },
      outputs({
        secret: attr("made", "private_key"),
        open: attr("made", "public_key"),
        none: attr("given", "private_key"),
      }),
    );
  const { secret, open, none } = (await succeeds(world.create("s", template(one)))).outputs;
  const ids = await idsOf(world, "s");
  expect(await keysIn(world)).toEqual({ given: blob(one), made: blob(open) });
  expect(blob(sshpk.parsePrivateKey(secret).toPublic().toString("ssh"))).toBe(blob(open));
  expect(none).toBe("");
  expect((await instanceOf(world, ids.byName)).KeyName).toBe("given");
  expect((await instanceOf(world, ids.byReference)).KeyName).toBe("made");
  expect(await shownOf(world, "s", ["made"])).not.toContain("PRIVATE KEY");

  const message = await refusalOf(
    world,
    hot({
      taken: nova("KeyPair", { name: "given" }),
      curve: nova("KeyPair", { name: "a", public_key: publicKey("ec") }),
      pasted: nova("KeyPair", { name: "b", public_key: secret }),
    }),
  );
  for (const cause of ['already has a key pair "given"', "public_key is ECDSA", "not an OpenSSH public key"])
    expect(message).toContain(cause);
  expect(message).not.toContain("PRIVATE KEY");

  await succeeds(world.update("s", template(two)));
  expect(await keysIn(world)).toEqual({ given: blob(two), made: blob(open) });
  await world.ec2("DeleteKeyPair", { KeyName: "made" });
  expect((await world.act("s", "check")).stack_status).toBe("CHECK_FAILED");
  await succeeds(world.update("s", template(two)));
  expect(await keysIn(world)).toEqual({ given: blob(two), made: blob(open) });
  expect(replaced(ids, await idsOf(world, "s"))).toEqual([]);
  await expectCleanDelete(world, "s");
});

// moto has no placement groups.
test.skipIf(onMoto)("servers join a server group through hints in any form", async () => {
  const world = await startWorld();
  const inGroup = (form: string) =>
    server({ scheduler_hints: { str_replace: { template: form, params: { ID: ref("apart") } } } });
  const template = (policy: string) =>
    hot({
      apart: nova("ServerGroup", { policies: [policy] }),
      together: nova("ServerGroup", { policies: ["affinity"] }),
      map: server({ scheduler_hints: { group: ref("apart") } }),
      json: inGroup('{"group": "ID"}'),
      pairs: inGroup("group=ID, query=x"),
      free: server({ scheduler_hints: { group: ref("together") } }),
    });
  async function expectPlaced(group: object) {
    const ids = await idsOf(world, "s");
    const { PlacementGroups } = await world.ec2("DescribePlacementGroups", {});
    expect(PlacementGroups).toMatchObject([{ GroupName: ids.apart, ...group }]);
    const names = ["map", "json", "pairs", "free"].map(
      async (name) => (await instanceOf(world, ids[name])).Placement.GroupName,
    );
    expect(await Promise.all(names)).toEqual([ids.apart, ids.apart, ids.apart, undefined]);
    return ids;
  }
  await succeeds(world.create("s", template("anti-affinity")));
  await expectPlaced({ Strategy: "spread" });
  await succeeds(world.update("s", template("soft-anti-affinity")));
  const { apart } = await expectPlaced({ Strategy: "partition", PartitionCount: 7 });

  const other = await succeeds(
    world.create("t", hot({ vm: server({ scheduler_hints: { group: apart } }) }, outputs({ id: ref("vm") }))),
  );
  expect((await instanceOf(world, other.outputs.id)).Placement.GroupName).toBe(apart);
  const [{ GroupId }] = (await world.ec2("DescribePlacementGroups", {})).PlacementGroups;
  await world.ec2("DeleteTags", { Resources: [GroupId], Tags: [{ Key: "Name" }] });
  expect((await world.act("s", "check")).stack_status).toBe("CHECK_FAILED");

  const crowd = heat("ResourceGroup", { count: 8, resource_def: server({ scheduler_hints: { group: ref("apart") } }) });
  const message = await refusalOf(
    world,
    hot({ apart: nova("ServerGroup"), crowd, lost: server({ scheduler_hints: { group: "old" } }) }),
  );
  expect(message).toContain("holds 7 servers in a zone");
  expect(message).toContain('There is no server group "old"');
  await expectCleanDelete(world, "t", "s");
});
