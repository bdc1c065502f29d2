import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { createHostHandler } from "../../functions/host-worker/handler.ts";
import { Fields } from "../../shared/resources/cloudify/rest/fields.ts";
import { judge, readingOf } from "../../shared/resources/cloudify/rest/reading.ts";
import { requestOf } from "../../shared/resources/cloudify/rest/request.ts";
import { callsIn, renderCall } from "../../shared/resources/cloudify/rest/template.ts";
import { save } from "../../shared/resources/cloudify/rest/translation.ts";
import { parseJson, stringifyJson } from "../../shared/template/json.ts";
import { parseYaml } from "../../shared/template/yaml.ts";
import { certificateFor, startHttpServer } from "../support/http-server.ts";

const FILES = new Map([["data.txt", "packaged"]]);

function request(call) {
  const fields = new Fields(parseJson(JSON.stringify({ host: "127.0.0.1", method: "POST", path: "/", ...call })));
  return requestOf(
    fields,
    (name) => FILES.get(name),
    () => {},
  );
}

const send = (call, extra = {}, setting = "sandbox") => createHostHandler(setting)({ ...request(call), ...extra });
const redirect = (status, location) => ({ status, headers: { location, "set-cookie": "sid=1; Path=/" } });

describe("requests", () => {
  test("carry each kind of payload", async () => {
    const { port, seen } = await startHttpServer(() => ({}));
    await send({ port, path: "/a b?x=1", params: { q: ["a&b", 2], none: null }, payload: { z: 1, a: [true] } });
    await send({ port, payload_format: "urlencoded", payload: { k: "v w" }, auth: { user: "u", password: "p" } });
    await send({ port, payload_format: "raw", payload: { k: "v" }, headers: { "X-N": 5, "User-Agent": null } });
    await send({ port, payload_format: "raw", raw_payload: "data.txt", method: "get" });
    await send({
      port,
      payload_format: "raw",
      payload: { k: "v" },
      files_raw: { a: "data.txt" },
      files: { b: ['x"\r\n.csv', "1,2", "text/csv"] },
    });

    expect(seen.slice(0, 4).map(({ url, body }) => [url, body])).toEqual([
      ["/a%20b?x=1&q=a%26b&q=2", '{"z":1,"a":[true]}'],
      ["/?k=v+w", ""],
      ["/", "k=v"],
      ["/", "packaged"],
    ]);
    expect([seen[1].headers.authorization, seen[2].headers["x-n"], seen[2].headers["user-agent"]]).toEqual([
      "Basic dTpw",
      "5",
      undefined,
    ]);
    const form = await new Response(seen[4].body, { headers: seen[4].headers }).formData();
    expect([form.get("k"), await form.get("a").text(), form.get("b").type]).toEqual(["v", "packaged", "text/csv"]);
  });

  test.each([
    [{ headers: { A: "x\r\nB: y" } }, "line break"],
    [{ headers: { "A: b": "x" } }, "name that HTTP does not allow"],
    [{ path: "@other/" }, 'must start with "/"'],
    [{ host: "a@b" }, "no scheme, port or path"],
    [{ host: [] }, "`hosts` is empty"],
    [{ port: 70000 }, "from 1 to 65535"],
    [{ method: "GET /" }, "such as GET"],
    [{ verify: "/etc/ssl/ca.pem" }, "reads no path on a disk"],
    [{ proxies: { http: "socks5://localhost" } }, "HTTP and HTTPS proxies only"],
    [{ payload_raw: "gone" }, "not in the package"],
  ])("refuse %j", (call, message) => {
    expect(() => request(call)).toThrow(message);
  });

  test("keep a rendered value inside its own string, unless a block gives data", () => {
    const [call] = callsIn(
      `rest_calls: [{a: "{{ x }}\\n", b: "{% if x %}{{ d }}{% endif %}", c: {"{{ 1 }}": "{% if x %}on{% endif %}"}}]`,
      "t",
    );
    const variables = parseJson(`{"x": "', 'host': 'other", "d": {"n": null, "s": "it's \\"", "t": [true, 1.5]}}`);
    expect(JSON.parse(stringifyJson(renderCall(call, variables)))).toEqual({
      a: "', 'host': 'other\n",
      b: { n: null, s: `it's "`, t: [true, 1.5] },
      c: { 1: "on" },
    });
  });
});

describe("the host worker", () => {
  test("tries the next host only if nothing was sent", async () => {
    const closed = await startHttpServer(() => ({}));
    closed.server.close();
    const dropping = await startHttpServer((_, socket) => void socket.destroy());
    const silent = await startHttpServer(() => {});
    const good = await startHttpServer(() => ({}));
    expect(await send({}, { origins: [closed.origin] })).toMatchObject({
      state: "unreachable",
      reason: expect.stringContaining("ECONNREFUSED"),
    });
    expect(await send({}, { origins: [dropping.origin, good.origin] })).toMatchObject({ state: "interrupted" });
    expect(await send({}, { origins: [silent.origin, good.origin], timeLimitMs: 200 })).toEqual({
      state: "interrupted",
      reason: "No whole reply came in time.",
    });
    expect(await send({}, { origins: [closed.origin, good.origin, good.origin] })).toMatchObject({ state: "answered" });
    expect([dropping.seen.length, good.seen.length]).toEqual([1, 1]);
  });

  test("guards every redirect, and keeps credentials to their origin", async () => {
    const other = await startHttpServer(() => ({}));
    const routes = {
      "/": redirect(307, "/same"),
      "/same": redirect(302, `${other.origin}/there`),
      "/keep": redirect(308, other.origin),
      "/named": redirect(302, `http://refused.localhost:${other.port}/`),
      "/loop": redirect(302, "/loop"),
    };
    const { port, seen } = await startHttpServer(({ url }) => routes[url]);
    await send({ port, payload: 1, auth: { user: "u", password: "p" }, headers: { "X-Anything": "k" } });
    expect(seen[1]).toMatchObject({ method: "POST", body: "1", headers: { "x-anything": "k", cookie: "sid=1" } });
    expect(other.seen[0]).toMatchObject({ method: "GET", url: "/there", body: "" });
    expect(Object.keys(other.seen[0].headers).sort()).toEqual([
      "accept",
      "accept-encoding",
      "connection",
      "host",
      "user-agent",
    ]);

    expect((await send({ port, path: "/keep", payload: 1 }, { bodyHoldsCredentials: true })).reason).toContain(
      "holds a credential",
    );
    expect((await send({ port, path: "/named" })).reason).toMatch(/redirect failed. In the sandbox/);
    expect((await send({ port, path: "/loop" })).reason).toContain("limit of 10 redirects");
    expect(await send({ port: other.port }, {}, "aws")).toMatchObject({ state: "refused" });
    expect(other.seen).toHaveLength(1);
  });

  test("caps a reply after decompressing it", async () => {
    const { port } = await startHttpServer(({ url }) => {
      const body = Buffer.alloc(url === "/small" ? 3 : 1024 * 1024 + 1, "a");
      return url === "/plain" ? { body } : { body: gzipSync(body), headers: { "content-encoding": "gzip" } };
    });
    expect(JSON.parse((await send({ port, path: "/small" })).output).body).toBe(btoa("aaa"));
    for (const path of ["/plain", "/packed"])
      expect((await send({ port, path })).reason).toContain("limit of 1048576 bytes");
    expect((await send({ port, path: "/plain" }, { ignoresBody: true })).state).toBe("answered");
  });

  test("checks certificates both ways, also through a proxy", async () => {
    const [own, client] = [certificateFor("localhost"), certificateFor("client")];
    const secure = await startHttpServer(() => ({}), { ...own, ca: client.cert, requestCert: true });
    const call = {
      host: "localhost",
      port: secure.port,
      ssl: true,
      verify: own.cert.replaceAll("\n", " "),
      cert: [client.cert, client.key],
    };
    const states = [];
    for (const change of [{}, { verify: false }, { verify: true }, { host: "127.0.0.1" }])
      states.push((await send({ ...call, ...change })).state);
    expect(states).toEqual(["answered", "answered", "unreachable", "unreachable"]);
    expect((await send({ ...call, cert: null })).reason).toContain("wants a client certificate");

    const proxy = await startHttpServer(() => ({}));
    const tunnels = [];
    proxy.server.on("connect", ({ url, headers }, socket) => {
      tunnels.push([url, headers["proxy-authorization"]]);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket
        .on("error", () => {})
        .pipe(connect(secure.port, "127.0.0.1").on("error", () => {}))
        .pipe(socket);
    });
    const proxies = { all: `http://u:p@127.0.0.1:${proxy.port}` };
    expect((await send({ ...call, proxies })).state).toBe("answered");
    expect(tunnels).toEqual([[`localhost:${secure.port}`, "Basic dTpw"]]);
    expect(secure.seen.map(({ headers }) => headers["proxy-authorization"])).toEqual([undefined, undefined, undefined]);
    await send({ port: secure.port, path: "/x", proxies });
    expect(proxy.seen[0].url).toBe(`http://127.0.0.1:${secure.port}/x`);
  });
});

describe("replies", () => {
  const BODY = '{"id": 10, "ok": true, "a": {"b": "c"}, "items": [{"k": 1, "v": "x"}, {"k": 2, "v": "y"}], "no": []}';

  function outcome(keys, body = BODY, status = 200, type = "application/json") {
    const response = {
      status,
      headers: { "content-type": type },
      cookies: [["sid", "1"]],
      body: Buffer.from(body).toString("base64"),
    };
    const verdict = judge(response, readingOf(new Fields(parseYaml(`{${keys}}`))), (text) => text);
    if (verdict.state !== "passed") return `${verdict.state}: ${verdict.reason}`;
    const saved = new Map();
    for (const write of verdict.writes) save(saved, write);
    return JSON.parse(stringifyJson(saved));
  }

  test.each([
    ["response_translation: [all]", { all: JSON.parse(BODY) }],
    [
      "response_translation: {a: {b: [x, y]}, id: [x, z], items: [{k: [one]}, [two]], 'no': [[n]]}",
      { x: { y: "c", z: 10 }, one: 1, two: { k: 2, v: "y" } },
    ],
    [
      "response_translation: [[[a, b], [x]], [[items, [k]], [ks]], [[items, 1, v], [last]]]",
      { x: "c", ks: [1, 2], last: "y" },
    ],
    [
      "response_translation: [[[items, [k]], [l, [p]]], [[items, [v]], [l, [q]]], [['no', [v]], [e]]]",
      {
        l: [
          { p: 1, q: "x" },
          { p: 2, q: "y" },
        ],
        e: [],
      },
    ],
    ["translation_format: v3, response_translation: {x: [items, '0', v], gone: [a, z]}", { x: "x", gone: null }],
    [
      "header_translation: {Content-Type: [t]}, cookies_translation: {sid: [s]}, response_format: raw",
      { t: "application/json", s: "1" },
    ],
    ["response_format: TEXT", { text: BODY }],
    ["response_expectation: [[id, 1], [ok, 'True$'], [items, 0, v, x]], nonrecoverable_response: [id, '0']", {}],
    ["response_translation: {a: {z: [x]}}", "failed: The reply has nothing at ['a', 'z']."],
    [
      "response_expectation: [id, '2']",
      `retry: The reply's ['id'], which is "10", does not match "2" of response_expectation.`,
    ],
    ["nonrecoverable_response: [z, x]", "retry: The reply has nothing at ['z']."],
    [
      "nonrecoverable_response: [a, b, c], response_expectation: [id, '2']",
      expect.stringMatching(/^failed.*nonrecoverable/),
    ],
  ])("%s", (keys, expected) => {
    expect(outcome(keys)).toEqual(expected);
  });

  test("go by their status, and may be empty", () => {
    expect(outcome("recoverable_codes: [409], successful_codes: [409]", "", 409)).toBe(
      "retry: The server answered 409.",
    );
    expect(outcome("successful_codes: [404], response_expectation: [a, b]", "", 404)).toEqual({});
    expect(outcome("", "no\nway", 500)).toBe('failed: The server answered 500: "no way"');
    expect(outcome("", "<html>")).toContain("cannot be read as JSON");
  });

  test("in XML become maps, and may declare no entity", () => {
    const read = (xml) => outcome("response_translation: [x]", xml, 200, "text/xml; charset=utf-8");
    expect(
      read(
        '<?xml version="1.0"?>\n<r id="&lt;1"><i>01</i><!-- c --><i/><i>&#233;&amp;lt; <![CDATA[&amp;]]></i> t </r>',
      ),
    ).toEqual({
      x: { r: { "@id": "<1", i: ["01", null, "é&lt; &amp;"], "#text": "t" } },
    });
    expect(read('<!DOCTYPE r [<!ENTITY a "aa">]><r>&a;</r>')).toContain("declares entities");
    expect(read("<r>\n<a></r>")).toContain("malformed at line 2");
    expect(read(`${"<a>".repeat(500)}${"</a>".repeat(500)}`)).toContain("nests too deeply");
  });
});
