import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { POLLER, POLLER_PATH } from "../../shared/resources/software/poller.ts";
import { heat, userDataOf } from "../support/boot.ts";
import { idsOf, succeeds } from "../support/cloud.ts";
import { hot, ref, server } from "../support/templates.ts";
import { startWorld } from "../support/world.ts";

/** Splits and merges user data with cloud-init's own code, and runs none of it. */
const READER = `
import json, sys
from cloudinit import handlers, helpers, user_data
from cloudinit.handlers.cloud_config import CloudConfigPartHandler
paths = helpers.Paths({"cloud_dir": sys.argv[1]})
merger, parts = CloudConfigPartHandler(paths), []
merger.cloud_buf = {}
def take(_, filename, payload, headers):
    parts.append({"type": headers["Content-Type"], "filename": filename, "text": payload})
    if headers["Content-Type"] == "text/cloud-config": merger._merge_part(payload, headers)
handlers.walk(user_data.UserDataProcessor(paths).process(sys.stdin.buffer.read()), take, None)
print(json.dumps({"parts": parts, "config": merger.cloud_buf}))
`;

test.runIf(process.env.HEARTH_TEST_CLOUD_INIT)("cloud-init accepts and reads every kind of user data", async () => {
  const world = await startWorld();
  const folder = mkdtempSync(join(tmpdir(), "hearth-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const script = "#!/bin/sh\r\necho 'é: \u{1F525}\u0085'\n\tdone  ";
  const theirs = {
    write_files: [{ path: "/theirs", content: "yes", permissions: "0755" }],
    password: "1_000",
    package_update: true,
  };
  const everything = { admin_user: "ops", admin_pass: "a: b", personality: { "/etc/motd": "é\n" } };
  const launch = (user_data_format: string, user_data: unknown) =>
    server({ ...everything, user_data_format, user_data }, { metadata: { size: 1 } });
  const octal =
    "{type: OS::Heat::CloudConfig, properties: {cloud_config: {write_files: [{path: /a, permissions: 0755}], on: 1.0e+16}}}";
  const template = hot({
    settings: heat("CloudConfig", { cloud_config: theirs }),
    message: heat("MultipartMime", { parts: [{ config: ref("settings") }, { config: script, filename: 'é "x".sh' }] }),
    octal: "OCTAL",
    cfntools: launch("HEAT_CFNTOOLS", script),
    raw: launch("RAW", ref("settings")),
    software: launch("SOFTWARE_CONFIG", ref("message")),
    numbers: server({ user_data_format: "RAW", user_data: ref("octal") }),
  });
  await succeeds(
    world.create(
      "s",
      `# YAML\n${JSON.stringify(template, null, 1).replace('"OCTAL"', octal).replaceAll("\u0085", "\\N")}`,
    ),
  );
  const ids = await idsOf(world, "s");
  const read = async (name: string) =>
    JSON.parse(
      String(execFileSync("/usr/bin/python3", ["-c", READER, folder], { input: await userDataOf(world, ids[name]) })),
    );
  const [cfntools, raw, software, numbers] = await Promise.all(["cfntools", "raw", "software", "numbers"].map(read));

  const configs = [cfntools, raw, software]
    .flatMap(({ parts }) => parts)
    .filter(({ type }) => type === "text/cloud-config");
  expect(configs).toHaveLength(5);
  for (const text of new Set(configs.map((part) => part.text))) {
    const file = join(folder, "config.yaml");
    writeFileSync(file, text);
    expect(String(execFileSync("cloud-init", ["schema", "--config-file", file]))).toMatch(/^Valid/);
  }

  const motd = { path: "/etc/motd", content: "é\n", permissions: "0440" };
  const initData = { path: "/var/lib/heat-cfntools/cfn-init-data", content: '{"size": 1}' };
  expect(cfntools.config).toMatchObject({
    user: { name: "ops" },
    password: "a: b",
    write_files: [motd, { content: script }, initData],
  });
  expect(raw.config).toMatchObject({ ...theirs, user: { name: "ops" }, write_files: [motd, ...theirs.write_files] });
  const collecting = {
    ...initData,
    content: expect.stringMatching(/^{"os-collect-config": .*\/metadata"}}, "size": 1}$/),
  };
  const poller = { path: POLLER_PATH, permissions: "0700", content: POLLER };
  expect(software.config).toMatchObject({ ...theirs, write_files: [motd, collecting, poller, ...theirs.write_files] });
  expect(software.parts[1]).toEqual({ type: "text/x-shellscript", filename: 'é "x".sh', text: script });
  expect(numbers.config).toMatchObject({ write_files: [{ permissions: 0o755 }] });
  expect(Object.values(numbers.config)).toContain(1e16);
});
