import { expect, test } from "vitest";
import { attr, hot, outputs, ref, server, webResources } from "../support/templates.ts";
import { startWorld } from "../support/world.ts";
import { condition, handle, patientWorld, resource, send, untilWaiting, urlOf } from "./support.ts";

const script = (command: unknown) => ({ str_replace: { template: "#!/bin/sh\nnotify", params: { notify: command } } });

test("a condition counts each id once, and waits again for a higher count", async () => {
  const world = await patientWorld();
  const template = (count) =>
    hot({ handle: handle(), wait: condition({ count }) }, outputs({ data: attr("wait", "data") }));
  await world.begin("s", template(3));
  await untilWaiting(world);
  const until = new Date(world.clock.now() + 600_000).toISOString().slice(0, 19);
  expect((await resource(world, "wait")).resource_status_reason).toBe(
    `Waiting for signals to "handle" (0 of 3 received), until ${until}Z.`,
  );
  const url = await urlOf(world);
  for (const body of [{ id: 2, data: "x" }, { id: 2, data: "x" }, { id: "2", data: "é" }, undefined]) {
    expect((await send(url, body)).status).toBe(200);
  }
  for (const body of [{ status: "OK" }, { Status: "FAILURE" }, [], "{", { unset_hook: "pre-create" }]) {
    expect((await send(url, body)).status).toBe(400);
  }
  await untilWaiting(world, "wait", "2 of 3");
  await world.call("POST", `${world.path("s")}/resources/handle/signal`, { id: "a", data: { b: 1 } });
  const data = { 2: "é", 3: null, a: { b: 1 } };
  expect(JSON.parse((await world.settle("s")).outputs.data)).toEqual(data);

  expect((await send(url, { id: "late" })).status).toBe(200);
  expect(JSON.parse((await world.update("s", template(3))).outputs.data)).toEqual(data);
  await world.call("PUT", world.path("s"), { template: template(5) });
  await untilWaiting(world, "wait", "4 of 5");
  await send(url);
  expect((await world.settle("s")).stack_status).toBe("UPDATE_COMPLETE");
  for (const action of ["check", "suspend", "resume"]) {
    expect((await world.act("s", action)).stack_status).toMatch(/_COMPLETE$/);
  }
});

test("an early failure fails the condition once, and not the update that mends it", async () => {
  const world = await patientWorld();
  await world.create("s", hot({ handle: handle() }));
  const url = await urlOf(world);
  const failure = { id: "web", status: "FAILURE", reason: "no disk" };
  await send(url, failure);
  const template = hot({ handle: handle(), wait: condition() });
  expect((await world.update("s", template)).stack_status_reason).toContain("wait: Signalled FAILURE: no disk.");
  for (const [signal, status] of [
    [failure, "UPDATE_FAILED"],
    [{ id: "other" }, "UPDATE_COMPLETE"],
  ]) {
    await world.call("PUT", world.path("s"), { template });
    await untilWaiting(world);
    world.clock.advance(1000);
    await send(url, signal);
    expect((await world.settle("s")).stack_status).toBe(status);
  }
});

test("a timeout names the servers that were given the handle, and a plan warns of one with no way out", async () => {
  const world = await startWorld();
  const { net, subnet } = webResources();
  const member = hot(
    { vm: server({ networks: [{ network: { get_param: "net" } }], user_data: script({ get_param: "notify" }) }) },
    { parameters: { net: { type: "string" }, notify: { type: "string" } } },
  );
  const networks = [{ network: ref("net") }];
  const template = hot({
    net,
    subnet,
    handle: handle(),
    config: { type: "OS::Heat::SoftwareConfig", properties: { config: script(attr("handle", "curl_cli")) } },
    direct: server({ networks, user_data_format: "RAW", user_data: ref("config") }),
    nested: {
      type: "m.yaml",
      properties: { net: ref("net"), notify: attr("handle", "curl_cli") },
      depends_on: "subnet",
    },
    bystander: server({ networks }, { depends_on: "handle" }),
    wait: condition({ timeout: 7200 }, { depends_on: ["direct", "nested"] }),
  });
  const files = { "m.yaml": JSON.stringify(member) };
  const { text } = await world.call("POST", "/stacks/preview", { stack_name: "s", template, files });
  expect(text.match(/\w+(?=\\": It is given the handle \\"handle\\", but has no way out)/g).sort()).toEqual([
    "direct",
    "vm",
  ]);

  const reason = (await world.create("s", template, { files })).stack_status_reason;
  const { resources } = (await world.call("GET", `${world.path("s")}/resources?nested_depth=1`)).json;
  const [direct, vm] = ["direct", "vm"].map(
    (name) => resources.find((one) => one.resource_name === name).physical_resource_id,
  );
  expect(reason).toContain("Timed out: 0 of 1 received. The stack's time ran out before this wait's 7200 s.");
  expect(reason).toContain(
    `given to ${direct}, ${vm}. To read a console log: aws ec2 get-console-output --region us-east-1 --instance-id ${direct} `,
  );
  await world.remove("s");
  expect(await world.leftovers()).toEqual([]);
});

test("each kind of handle takes its own kind of signal", async () => {
  const world = await patientWorld();
  const template = hot(
    {
      cfn: { type: "AWS::CloudFormation::WaitConditionHandle" },
      fresh: { type: "OS::Heat::UpdateWaitConditionHandle" },
      swift: { type: "OS::Heat::SwiftSignalHandle" },
      signed: handle({ signal_transport: "CFN_SIGNAL" }),
      wait: { type: "AWS::CloudFormation::WaitCondition", properties: { Handle: ref("cfn"), Timeout: "600" } },
      crossed: condition({ handle: ref("cfn") }),
      swiftWait: { ...condition({ handle: ref("swift") }), type: "OS::Heat::SwiftSignal" },
    },
    outputs({
      urls: [ref("cfn"), ref("fresh"), attr("swift", "endpoint")],
      signed: [attr("signed", "signal"), attr("signed", "token")],
      data: [attr("wait", "Data"), attr("crossed", "data"), attr("swiftWait", "data")],
    }),
  );
  await world.begin("s", template);
  await untilWaiting(world);
  const urls = await Promise.all(["cfn", "fresh", "swift"].map((name) => urlOf(world, name)));
  const [cfn, fresh, swift] = urls;
  const put = (url, body) => send(url, body, { method: "PUT" });
  expect((await put(cfn, { Status: "SUCCESS" })).text).toContain("needs UniqueId");
  await put(cfn, { Status: "SUCCESS", Reason: "up", Data: "d", UniqueId: "u" });
  await put(swift, { data: 1, more: true });
  expect((await world.settle("s")).outputs).toEqual({
    urls,
    signed: [`{"alarm_url": "${await urlOf(world, "signed")}"}`, null],
    data: ['{"u": "d"}', '{"u": "d"}', '{"1": 1}'],
  });
  const after = (await world.update("s", template)).outputs.urls;
  expect(after.map((url, index) => url === urls[index])).toEqual([true, false, true]);
  expect((await put(fresh, { Status: "SUCCESS", UniqueId: "u" })).status).toBe(401);
});

test("what cannot work is refused up front, and a failure elsewhere ends a wait", async () => {
  const world = await patientWorld();
  const faulty = hot({
    handle: handle(),
    zaqar: handle({ signal_transport: "ZAQAR_SIGNAL" }),
    text: condition({ handle: "nothing" }),
    cfn: { type: "AWS::CloudFormation::WaitCondition", properties: { Handle: ref("handle"), Timeout: 5 } },
    many: condition({ count: 1001 }),
  });
  await expect(world.create("s", faulty)).rejects.toThrow(
    /"explanation".*nothing\W+is not a valid.*handle\W+is not a valid.*at most 1000.*no Zaqar.*"error":/s,
  );
  const broken = { type: "OS::Heat::TestResource", properties: { fail: true, wait_secs: 5 } };
  const failed = await world.create("s", hot({ handle: handle(), wait: condition(), broken }));
  expect(failed.stack_status_reason).toContain("resources.broken");
});

test("scaling is not an update that renews a member's handle", async () => {
  const world = await startWorld();
  const member = { type: "OS::Heat::UpdateWaitConditionHandle" };
  const adjustment = { adjustment_type: "change_in_capacity", scaling_adjustment: 1 };
  const resources = {
    group: { type: "OS::Heat::AutoScalingGroup", properties: { min_size: 1, max_size: 2, resource: member } },
    up: { type: "OS::Heat::ScalingPolicy", properties: { auto_scaling_group_id: ref("group"), ...adjustment } },
  };
  const [first] = (await world.create("s", hot(resources, outputs({ urls: attr("group", "refs") })))).outputs.urls;
  await world.call("POST", `${world.path("s")}/resources/up/signal`);
  const { urls } = (await world.settle("s")).outputs;
  expect(urls).toHaveLength(2);
  expect(urls).toContain(first);
});
