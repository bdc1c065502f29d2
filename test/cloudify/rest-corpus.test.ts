import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { certificateFor, startHttpServer } from "../support/http-server.ts";
import { startWorld } from "../support/world.ts";

/** The folder of Cloudify blueprints. */
const corpus = process.env.HEARTH_TEST_CLOUDIFY_CORPUS;
const folder = join(corpus ?? "", "utilities-plugin/cloudify_rest/examples");

const USER = {
  id: 10,
  name: "Ada",
  username: "ada",
  email: "ada@example.org",
  website: "example.org",
  address: { city: "Leeds", zipcode: "LS1", geo: { lat: "53.8", lng: "-1.5" } },
};

/** Stands in for the three services that the examples name: a blog, a load balancer and a code host. */
function answer({ method, url }) {
  const [, first, ...rest] = url.split("/").filter((step, index) => step || index === 0);
  if (url === "/users/10") return { body: USER, headers: { "set-cookie": "__cfduid=1" } };
  if (first === "posts") return { body: method === "DELETE" ? {} : { id: Number(rest[0]) } };
  if (first === "repos") return { body: { sha: rest.at(-1) } };
  if (url.endsWith("/login")) return { body: { username: "admin", token: { token: "abcdef" } } };
  if (first !== "mgmt") return { status: 404 };
  return { body: { kind: `${rest.join(":")}:${rest[2] === "config" ? "save" : rest[2]}state` } };
}

/** How many calls each example makes to install, and to uninstall. */
const CALLS = { 1: [2, 0], 2: [3, 1], 3: [10, 5], 4: [1, 0], 5: [4, 0], 6: [1, 0], 7: [3, 0], 8: [2, 0], 9: [2, 0] };

test.skipIf(!corpus).for(Object.entries(CALLS))("REST example %s installs and uninstalls", async ([number, calls]) => {
  const world = await startWorld();
  expect(world.sandbox, "Only the sandbox keeps calls to loopback.").toBeDefined();
  const tls = certificateFor("localhost");
  const service = await startHttpServer(answer, tls);
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const names = readdirSync(join(folder, "templates")).map((name) => `templates/${name}`);
  // The corpus has YAML only, so it lacks this payload.
  const files = {
    "templates/create-user-precoded-3.json": "{}",
    ...Object.fromEntries(names.map((name) => [name, read(name)])),
  };
  const template = read(`example-${number}-blueprint.yaml`)
    .replace(/hosts: .*/g, "hosts: [localhost]")
    .replaceAll("port: 443", `port: ${service.port}`);
  const parameters = {
    1: { rest_endpoint_cert_path: tls.cert, rest_endpoint_cert: tls.cert },
    4: { commit: "c0ffee" },
  }[number];

  const stack = await world.create("s", template, { files, parameters });
  expect(stack.stack_status, stack.stack_status_reason).toBe("CREATE_COMPLETE");
  const installed = service.seen.splice(0).length;
  expect((await world.remove("s")).stack_status).toBe("DELETE_COMPLETE");
  expect([installed, service.seen.length]).toEqual(calls);
});

test.skipIf(!corpus)("those are all the REST examples", () => {
  expect(readdirSync(folder).filter((name) => name.endsWith(".yaml"))).toHaveLength(Object.keys(CALLS).length);
});
