import { afterAll, beforeAll, expect, test } from "vitest";
import { TOKEN, World } from "../../support/world.ts";
import { call, mint, PRIVATE, stage } from "./stage.ts";

const PUBLIC = ["GET /", "GET /console", "GET /console/{file}", "GET /v3", "POST /v3/auth/tokens"];
const READERS_WRITES = ["POST /validate", "POST /stacks/preview"];
const DEPLOYERS_READS = [
  "GET /secret",
  "GET /software_configs/{id}",
  "GET /software_deployments/metadata/{id}",
  "GET STACK/template",
  "GET STACK/files",
  "GET STACK/export",
];

let world: World;
let staged: Awaited<ReturnType<typeof stage>>;
let before: unknown;
let requests = 0;
beforeAll(async () => {
  world = await World.start();
  staged = await stage(world);
  before = await staged.state();
});
afterAll(() => world.close());

const under = (start: string) => staged.routes.filter(({ path }) => path.startsWith(start));

async function ask(route, token?: string, changes = {}) {
  requests++;
  return call(world, route.method, route.url(changes), token, "{}");
}

async function expectAll(routes, status: number, token?: string, changes = {}) {
  expect(routes).not.toEqual([]);
  for (const route of routes) {
    const answer = await ask(route, token, changes);
    expect([route.name, answer.status, answer.text.includes(PRIVATE)]).toEqual([route.name, status, false]);
  }
}

test("every route is public, or an operator's, a guest's or a project's", () => {
  const others = staged.routes.filter(({ path }) => !/^\/(tokens|guest|v1\/\{project\})/.test(path));
  expect(others.map(({ name }) => name)).toEqual(PUBLIC);
});

test("the paths lead somewhere, so the refusals below are the token's doing", async () => {
  const { token } = await mint(world, "admin", "deployer");
  for (const route of under("/v1").filter(({ method }) => method === "GET")) {
    expect([route.name, (await ask(route, token)).status]).toEqual([route.name, expect.toBeOneOf([200, 302])]);
  }
});

test("no token, and one that is made up, expired, revoked or a guest's, opens nothing", async () => {
  const [expired, revoked] = [await mint(world, "admin", "deployer", 1), await mint(world, "admin", "deployer")];
  await call(world, "DELETE", `/tokens/${revoked.id}`, TOKEN);
  world.clock.advance(1000);
  const guests = ["handle", "host", "job"].map(staged.guestToken);
  for (const token of [undefined, `${TOKEN}0`, expired.token, revoked.token, ...guests]) {
    await expectAll(under("/v1"), 401, token);
    await expectAll(under("/tokens"), token ? 403 : 401, token);
    const signIn = JSON.stringify({ auth: { identity: { token: { id: token ?? "none" } } } });
    expect((await call(world, "POST", "/v3/auth/tokens", undefined, signIn)).status).toBe(401);
  }
});

test("a reader changes nothing, and reads no source or secret", async () => {
  const { token } = await mint(world, "admin", "reader");
  const isClosed = ({ method, name }) =>
    method === "GET" ? DEPLOYERS_READS.includes(name) : !READERS_WRITES.includes(name);
  await expectAll([...under("/v1").filter(isClosed), ...under("/tokens")], 403, token);
  for (const route of under("/v1").filter((one) => !isClosed(one))) {
    expect([route.name, (await ask(route, token)).status]).toEqual([route.name, expect.toBeOneOf([200, 302, 400])]);
  }
});

test("another project's deployer finds nothing, even with this project's ids", async () => {
  const { token } = await mint(world, "rival", "deployer");
  const { id } = await world.show("s");
  await expectAll(under("/v1"), 404, token);
  await expectAll(under("/tokens"), 403, token);
  const naming = under("/v1").filter(({ path }) => /\{stack\}|(configs|deployments)\/\{id\}/.test(path));
  await expectAll(naming, 404, token, { project: "rival" });
  await expectAll(naming, 404, token, { project: "rival", stack: id });
  for (const route of under("/v1").filter((one) => one.method === "GET" && !naming.includes(one))) {
    const { text } = await ask(route, token, { project: "rival" });
    for (const trace of [PRIVATE, id, staged.records.get("config").physicalId]) expect(text).not.toContain(trace);
  }
});

test("a guest route takes only the secret of the resource that it names", async () => {
  const parts = (name: string) => staged.guestToken(name).split(".");
  const names = ["handle", "spare", "host", "other", "job"];
  const spliced = names.flatMap((name) =>
    names.filter((other) => other !== name).map((other) => parts(name).with(2, parts(other)[2]).join(".")),
  );
  const withoutSecret = parts("handle").with(1, staged.records.get("note").uid).join(".");
  const { token: deployers } = await mint(world, "admin", "deployer");
  for (const token of [...spliced, withoutSecret, deployers, TOKEN]) {
    await expectAll(under("/guest"), 401, token, { token });
  }
});

test("a guest's secret does only what its resource is for", async () => {
  const routes = (end: string) => under("/guest").filter(({ path }) => path.includes(end));
  const as = (name: string) => [staged.guestToken(name), { token: staged.guestToken(name) }] as const;
  for (const name of ["handle", "job"]) await expectAll(routes("/metadata"), 404, ...as(name));
  for (const name of ["handle", "host"]) await expectAll(routes("/results"), 404, ...as(name));
  await expectAll(routes("/signal"), 400, ...as("host"));

  const metadata = async (name: string) => {
    const path = `/guest/${staged.guestToken(name)}/metadata?instance=${staged.records.get("host").physicalId}`;
    return (await call(world, "GET", path)).text;
  };
  expect(await metadata("host")).toContain(PRIVATE);
  expect(await metadata("other")).not.toContain(PRIVATE);
});

test("none of that changed anything", async () => {
  expect(await staged.state()).toEqual(before);
  expect((await world.call("GET", "/secret?name=key")).json.secret.value).toBe(PRIVATE);
  console.log(`Scope: ${requests} requests over ${staged.routes.length} routes`);
});
