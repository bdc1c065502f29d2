import { expect, onTestFinished, test } from "vitest";
import { send } from "../../cli/http.ts";
import { serveHttp } from "../../local/http.ts";
import { Throttle } from "../../local/throttle.ts";
import { LIMITS } from "../../shared/limits.ts";

function admitted(throttle: Throttle, method: string) {
  let count = 0;
  for (; count < 100_000 && !throttle.enter(method); count++) if (method !== "GET") throttle.leave();
  return count;
}

test("writes have a burst and a rate, and any request needs a free place", () => {
  let now = 0;
  const throttle = new Throttle(() => now);
  expect(admitted(throttle, "POST")).toBe(LIMITS.localWriteBurst);
  now += 1000;
  expect(admitted(throttle, "DELETE")).toBe(LIMITS.localWritesPerSecond);
  now += 3_600_000;
  expect(admitted(throttle, "PUT")).toBe(LIMITS.localWriteBurst);
  expect(admitted(throttle, "GET")).toBe(LIMITS.localOpenRequests);
  throttle.leave();
  expect(admitted(throttle, "GET")).toBe(1);
});

test("a throttled request is not carried out, and the CLI sends it again when it is told to", async () => {
  const arrivals = [];
  // No credit is earned before the CLI's second try.
  const throttle = new Throttle(() => (arrivals.length > 2 ? 1000 : 0));
  admitted(throttle, "POST");
  const enter = throttle.enter.bind(throttle);
  throttle.enter = (method) => {
    arrivals.push(performance.now());
    return enter(method);
  };
  let handled = 0;
  const { url, close } = await serveHttp(async () => ({ body: String(++handled) }), 0, console.error, throttle);
  onTestFinished(close);

  const refused = await fetch(url, { method: "POST" });
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
  expect((await refused.json()).error.type).toBe("TooManyRequests");
  expect((await send(url, { method: "POST", headers: {} })).text).toBe("1");
  expect(arrivals[2] - arrivals[1]).toBeGreaterThan(900);
  expect(admitted(throttle, "GET")).toBe(LIMITS.localOpenRequests);
});
