import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cloudConfigText } from "../../shared/resources/cloud-init/cloud-config.ts";
import { Problems } from "../../shared/template/diagnostics.ts";
import { readDocument } from "../../shared/template/document.ts";
import { heat, refusalOf, shownOf, userDataOf } from "../support/boot.ts";
import { expectCleanDelete, idsOf, replaced, succeeds } from "../support/cloud.ts";
import { attr, hot, outputs, ref, server } from "../support/templates.ts";
import { startWorld } from "../support/world.ts";

const raw = (user_data: unknown) => server({ user_data, user_data_format: "RAW" });

test("a config's id stands for its text, in a message and in a nested stack, and secrets stay masked", async () => {
  const world = await startWorld();
  const nested = hot(
    { vm: raw({ get_param: "data" }) },
    { parameters: { data: { type: "string" } }, ...outputs({ id: ref("vm") }) },
  );
  const template = (script: string) =>
    hot(
      {
        password: heat("RandomString"),
        settings: heat("CloudConfig", { cloud_config: { password: ref("password") } }),
        script: heat("SoftwareConfig", { config: script }),
        inner: heat("MultipartMime", {
          parts: [{ config: ref("script"), subtype: "x-shellscript", filename: "a.sh" }],
        }),
        all: heat("MultipartMime", {
          parts: [{ config: ref("settings") }, { config: ref("inner"), type: "multipart" }],
        }),
        data: heat("StructuredConfig", { config: { b: [1], a: null } }),
        plain: raw(ref("data")),
        app: { type: "app.yaml", properties: { data: ref("all") } },
      },
      outputs({
        id: attr("app", "id"),
        password: ref("password"),
        all: attr("all", "config"),
        data: attr("data", "config"),
      }),
    );
  const files = { files: { "app.yaml": JSON.stringify(nested) } };
  const first = (await succeeds(world.create("s", template("#!/bin/sh\necho one"), files))).outputs;
  const before = await idsOf(world, "s");
  const text = await userDataOf(world, first.id);
  expect(text).toBe(first.all);
  expect(text).toContain(`\n\n#cloud-config\npassword: "${first.password}"\n`);
  expect(text).toContain('filename="a.sh"\n\n#!/bin/sh\necho one\n--');
  expect(first.data).toEqual({ b: [1], a: null });
  expect(await userDataOf(world, before.plain)).toBe('{"a": null, "b": [1]}');
  expect(await shownOf(world, "s", ["settings", "all", "app"])).not.toContain(first.password);

  const second = (await succeeds(world.update("s", template("#!/bin/sh\necho two"), files))).outputs;
  expect(replaced(before, await idsOf(world, "s"))).toEqual(["all", "inner", "script"]);
  expect(second.id).not.toBe(first.id);
  expect(await userDataOf(world, second.id)).toContain("echo two");
  await expectCleanDelete(world, "s");
});

test("user data that cannot fit is refused up front, even if some of it is not known yet", async () => {
  const world = await startWorld();
  const noise = Array.from({ length: 700 }, (_, i) => createHash("sha256").update(`${i}`).digest("base64")).join("");
  const resources = {
    password: heat("RandomString"),
    settings: heat("CloudConfig", { cloud_config: { password: ref("password"), write_files: [{ content: noise }] } }),
    big: raw(ref("settings")),
    files: server({ personality: { "/etc/noise": noise } }),
    header: heat("MultipartMime", { parts: [{ config: "x", subtype: "plain\nX-Other: 1" }] }),
  };
  const message = await refusalOf(world, hot(resources));
  expect(message).toMatch(/"big": The user data.* even when compressed/);
  expect(message).toMatch(/"files": The user data.* even when compressed/);
  expect(message).toContain("A subtype is one word");
  expect(await world.leftovers()).toEqual([]);
});

test("cloud-config reads back as the value that it was made from", () => {
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("yes", "No", "0755", "1_0", "1:30", "~", "<<", "__proto__", "a\n b\n"),
  );
  const { map } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.bigInt(),
      fc.double(),
      fc.boolean(),
      fc.constant(null),
      fc.array(tie("value"), { maxLength: 3 }),
      tie("map"),
    ),
    map: fc.array(fc.tuple(text, tie("value")), { maxLength: 3 }).map((entries) => new Map(entries)),
  }));
  fc.assert(
    fc.property(map, (value) => {
      expect(readDocument(cloudConfigText(value as never), "config.yaml", new Problems())?.value).toEqual(value);
    }),
    { seed: 1, numRuns: 200 },
  );
});
