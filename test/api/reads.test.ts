import { beforeAll, describe, expect, test } from "vitest";
import { nestedStackId, newRootId } from "../../shared/engine/stack-id.ts";
import { toValueMap } from "../../shared/template/value.ts";
import { NOON, stackEvent, stackRecord } from "../store/fixtures.ts";
import { useApi } from "./client.ts";

const api = useApi();
const top = newRootId();
const [kid, grandkid] = [nestedStackId(top, 1), nestedStackId(top, 2)];
const S = `stacks/top/${top}`;
const ODD_NAME = "a/b é?";
const SECRET = "sesame";

const column = (rows, name) => rows.map((row) => row[name]);
const href = (item, rel) => item.links.find((link) => link.rel === rel)?.href;

beforeAll(async () => {
  const exact = new Map([
    ["2", 1],
    ["1", 2n ** 64n],
  ]);
  const stack = stackRecord(top, {
    name: "top",
    members: ["kid", ODD_NAME, "login"],
    parameters: toValueMap({ size: 3, on: false, zones: ["a", "b"], json: { a: [1] }, password: SECRET }),
    secretParameters: ["password"],
    outputs: [
      { name: "exact", value: exact, secret: false },
      { name: "password", description: "For root", value: SECRET, secret: true },
      { name: "broken", value: null, secret: false, error: "No such attribute" },
    ],
  });
  const secrets = toValueMap({ user: "root", password: SECRET });
  await api.lay(stack, {
    root: { tags: ["blue", "prod"], timeoutMinutes: 5 },
    nested: [
      stackRecord(kid, {
        name: "top-kid",
        parent: { stackId: top, resourceUid: `${top}/kid` },
        templateFile: "kid.yaml",
        outputs: [
          { name: "said", value: "hello", secret: false },
          { name: "key", value: SECRET, secret: true },
        ],
      }),
      stackRecord(grandkid, { name: "top-kid-inner", parent: { stackId: kid, resourceUid: `${kid}/inner` } }),
    ],
    resources: [
      [top, "login", { uid: "old", retired: true, physicalId: "old" }],
      [
        top,
        "login",
        {
          physicalId: "new",
          dependsOn: ["kid"],
          properties: secrets,
          secretProperties: ["password"],
          attributes: new Map([...secrets, ["show", secrets]]),
          secretAttributes: ["password"],
          metadata: secrets,
          secretMetadata: true,
        },
      ],
      [top, "login", { uid: "failed", retired: true, physicalId: "failed" }],
      [top, "leaving", { retired: true, action: "DELETE", status: "IN_PROGRESS" }],
      [top, ODD_NAME, { metadata: toValueMap({ k: "v" }) }],
      [top, "kid", { type: "My::Kid", implementation: "kid.yaml", nestedStackId: kid }],
      [kid, "inner", { nestedStackId: grandkid }],
      [grandkid, "leaf"],
    ],
    events: [
      stackEvent(top, "top", { stackName: "top", physicalId: top, status: "IN_PROGRESS" }),
      stackEvent(grandkid, "leaf", { stackName: "top-kid-inner", ancestors: [top, kid] }),
      stackEvent(kid, "inner", { stackName: "top-kid", ancestors: [top] }),
      stackEvent(top, ODD_NAME, { stackName: "top", properties: toValueMap({ value: 1 }) }),
      stackEvent(top, "login", { stackName: "top", status: "FAILED" }),
    ],
  });
  const later = (name, seconds, fields) =>
    stackRecord(newRootId(), { name, createdAt: NOON + seconds * 1000, ...fields });
  await api.lay(later("gone", 1, { action: "DELETE", deletedAt: NOON }));
  await api.lay(later("bad", 2, { status: "FAILED" }), { root: { tags: ["blue"] } });
  await api.lay(later("young", 3));
});

describe("stacks", () => {
  test.each([
    ["", "young bad top"],
    ["show_deleted=True", "young bad gone top"],
    ["show_nested=True&sort_keys=stack_name", "bad top top-kid top-kid-inner young"],
    ["sort_dir=asc", "top bad young"],
    ["name=top&name=bad", "bad top"],
    ["status=FAILED", "bad"],
    ["status=create_complete", "young top"],
    ["tags=blue,prod", "top"],
    ["tags_any=blue,prod", "bad top"],
    ["not_tags=blue,prod", "young bad"],
    ["not_tags_any=blue,prod", "young"],
    ["marker=unknown&limit=2&limit=2", "young bad"],
  ])("?%s lists %s", async (query, names) => {
    expect(column((await api.get(`stacks?${query}`)).stacks, "stack_name").join(" ")).toBe(names);
  });

  test("a full page leads to the next", async () => {
    const first = await api.get("stacks/detail?limit=2&with_count=True");
    const second = await api.get(href(first, "next"));
    expect([first.count, second.links]).toEqual([3, undefined]);
    expect(second.stacks).toEqual([(await api.get(S)).stack]);
  });

  test.each(["limit=-1", "show_deleted=perhaps", "sort_dir=up", "sort_keys=size"])("?%s is refused", async (query) => {
    expect(await api.get(`stacks?${query}`)).toMatchObject({
      code: 400,
      explanation: expect.stringContaining(query.split("=")[0]),
    });
  });

  test("a name or an id redirects to both, with the query", async () => {
    for (const [from, to] of [
      ["stacks/top", S],
      [`stacks/${top}/events?a=1&a=%2C`, `${S}/events?a=1&a=%2C`],
      [`stacks/${kid}/resources`, `stacks/top-kid/${kid}/resources`],
    ]) {
      const { status, headers } = await api.call("GET", from);
      expect([status, headers.get("location")]).toEqual([302, `${api.url}/v1/p/${to}`]);
    }
    expect((await api.get(`stacks/other/${top}`)).code).toBe(404);
  });

  test("parameters are shown as text", async () => {
    const { stack } = await api.get(`${S}?resolve_outputs=False`);
    expect(stack).toMatchObject({ creation_time: "2026-01-31T12:00:00Z", timeout_mins: 5, disable_rollback: true });
    expect(stack.outputs).toBeUndefined();
    expect(stack.parameters).toEqual({
      "OS::stack_id": top,
      "OS::stack_name": "top",
      "OS::project_id": "p",
      size: "3",
      on: "False",
      zones: "a,b",
      json: '{"a": [1]}',
      password: "******",
    });
  });

  test("a nested stack names its parent, and cannot be deleted alone", async () => {
    expect((await api.get(`stacks/top-kid/${kid}`)).stack.parent).toBe(top);
    expect((await api.call("DELETE", `stacks/top-kid/${kid}`)).json.error.type).toBe("NotSupported");
  });
});

test("outputs keep their numbers and order", async () => {
  expect(column((await api.get(`${S}/outputs`)).outputs, "output_key")).toEqual(["exact", "password", "broken"]);
  expect((await api.call("GET", `${S}/outputs/exact`)).text).toContain('{"2":1.0,"1":18446744073709551616}');
  expect((await api.get(`${S}/outputs/broken`)).output.output_error).toBe("No such attribute");
  expect((await api.get(`${S}/outputs/exakt`)).error.message).toContain('Did you mean "exact"?');
});

test("a secret shows only in an output, and only to a deployer", async () => {
  const token = await api.token("p", "reader");
  const login = `${S}/resources/login`;
  const outputs = [S, "stacks/detail?show_nested=True", `${S}/outputs/password`];
  const others = [`${S}/resources?with_detail=True&nested_depth=2`, `${login}?with_attr=show`, `${login}/metadata`];
  for (const path of [...outputs, ...others]) {
    const { text } = await api.call("GET", path, { token });
    expect(text).toContain("******");
    expect(text).not.toContain(SECRET);
    expect((await api.call("GET", path)).text.includes(SECRET)).toBe(outputs.includes(path));
  }
});

describe("resources", () => {
  test.each([
    ["", ["kid", ODD_NAME, "login", "leaving"]],
    ["nested_depth=1", ["kid", "inner", ODD_NAME, "login", "leaving"]],
    ["nested_depth=5&name=leaf", ["leaf"]],
    ["type=My::Kid", ["kid"]],
    ["status=IN_PROGRESS&action=DELETE", ["leaving"]],
  ])("?%s lists %j", async (query, names) => {
    expect(column((await api.get(`${S}/resources?${query}`)).resources, "resource_name")).toEqual(names);
  });

  test("an unknown filter is refused", async () => {
    expect((await api.get(`${S}/resources?typ=x`)).error.message).toContain('Did you mean "type"?');
  });

  test("links lead to the resource and its nested stack", async () => {
    const [owner, inner, odd, login] = (await api.get(`${S}/resources?nested_depth=1`)).resources;
    expect([owner.required_by, inner.parent_resource, login.physical_resource_id]).toEqual([["login"], "kid", "new"]);
    expect((await api.get(href(owner, "nested"))).stack.id).toBe(kid);
    expect((await api.get(href(owner, "self"))).resource.attributes).toEqual({ said: "hello", key: "******" });
    expect(await api.get(`${href(odd, "self")}/metadata`)).toEqual({ metadata: { k: "v" } });
    expect((await api.get(`${S}/resources/leaf`)).error.type).toBe("EntityNotFound");
  });

  test("a long list is compressed", async () => {
    const id = newRootId();
    const resources = Array.from({ length: 1000 }, (_, n) => [id, `r${n}`]);
    const path = await api.lay(stackRecord(id), { root: { project: "large" }, resources });
    const { headers, json } = await api.call("GET", `/v1/large/${path}/resources`);
    expect([headers.get("content-encoding"), json.resources.length]).toEqual(["gzip", 1000]);
  });
});

describe("events", () => {
  test.each([
    [`${S}/events`, ["login", ODD_NAME, "top"]],
    [`${S}/events?sort_dir=asc&nested_depth=1`, ["top", "inner", ODD_NAME, "login"]],
    [`${S}/events?sort_keys=event_time&nested_depth=2&limit=2`, ["top", "leaf"]],
    [`${S}/events?resource_status=FAILED&marker=unknown`, ["login"]],
    [`${S}/events?limit=0`, []],
    [`${S}/resources/login/events`, ["login"]],
    [`stacks/top-kid/${kid}/events?nested_depth=1`, ["inner", "leaf"]],
  ])("listing %# has the events asked for", async (path, names) => {
    expect(column((await api.get(path)).events, "resource_name")).toEqual(names);
  });

  test.each(["asc", "desc"])("pages in %s order add up to the whole", async (direction) => {
    const path = `${S}/events?nested_depth=2&sort_dir=${direction}`;
    const paged = [];
    for (let next = `${path}&limit=2`; next; ) {
      const page = await api.get(next);
      paged.push(...page.events);
      next = page.links && href(page, "next");
    }
    expect(paged).toHaveLength(5);
    expect(paged).toEqual((await api.get(path)).events);
  });

  test("each links to itself, and to the root when nested ones are listed", async () => {
    const { events } = await api.get(`${S}/events?nested_depth=2`);
    for (const event of events) {
      expect(href(event, "root_stack")).toBe(`${api.url}/v1/p/${S}`);
      expect((await api.get(href(event, "self"))).event).toMatchObject({
        id: event.id,
        resource_type: "OS::Heat::Value",
      });
    }
    expect((await api.get(href(events[1], "self"))).event.resource_properties).toEqual({ value: 1 });
    expect((await api.get(`${S}/resources/login/events/${events[1].id}`)).code).toBe(404);
    expect((await api.get(`${S}/resources/ghost/events`)).code).toBe(404);
  });
});
