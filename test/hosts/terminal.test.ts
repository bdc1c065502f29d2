import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { createHostHandler } from "../../functions/host-worker/handler.ts";
import { Screen } from "../../functions/host-worker/terminal-screen.ts";
import { ENABLE_SECRET, startDevice } from "../support/device.ts";
import { startSshServer } from "../support/ssh-server.ts";

const CUES = { prompts: ["#", "$"], responses: [] };
const MARKERS = { warnings: ["Busy"], errors: ["% "], criticals: ["PANIC"] };

async function started(start) {
  const server = await start;
  onTestFinished(server.close);
  return server;
}

async function talk({ port, user, password, key }, calls, { timeLimitMs = 20_000, ...more } = {}) {
  const exchanges = calls.map((call) => ({ ...CUES, ...MARKERS, tries: 3, pauseSeconds: 0, ...call }));
  const login = { devices: [{ address: "127.0.0.1" }], port, user, ...(password ? { password } : { key }) };
  const dialogue = { ...login, welcome: CUES, exchanges, exitCommand: "exit", ...more };
  const reply = await createHostHandler("sandbox")({ action: "terminal", dialogue, timeLimitMs });
  return reply.state === "answered" ? JSON.parse(reply.output) : reply;
}

test("answers questions, resends after a warning, and exits from every level", async () => {
  const device = await started(startDevice());
  const minutes = await talk(device, [
    { lines: ["enable"], responses: [{ question: "Password:", answer: `${ENABLE_SECRET}\n` }] },
    { lines: ["show version", "say 5$ # each"], saveTo: "cut" },
    { lines: ["say hi"], warnings: [], errors: [], criticals: [], saveTo: "echoed" },
    { lines: ["dir"], responses: [{ question: "--More--", answer: " " }], saveTo: "paged" },
    { lines: ["configure", "say not a % marker", "commit"], saveTo: "committed" },
  ]);
  expect(minutes).toMatchObject({ ending: "finished", hostKey: device.hostKey });
  expect(Object.fromEntries(minutes.saved)).toEqual({
    cut: "Version 15.2\r\nUptime 3 days\n5$ # each",
    echoed: "say hi\r\nhi",
    paged: "a.bin\r\n--More--b.bin",
    committed: "not a % marker\nCommitted",
  });
  expect(device.heard.slice(-5)).toEqual(["commit", "commit", "commit", "exit", "exit"]);
});

test("says how and where a session ended, and sends nothing after that", async () => {
  const device = await started(startDevice());
  for (const [command, ending, line] of [
    ["say Busy", "warning", 1],
    ["nonsense", "error", 1],
    ["say PANIC", "critical", 1],
    ["exit", "closed", 2],
    ["drop", "broken", 1],
    ["flood", "flooded", 1],
  ]) {
    const minutes = await talk(device, [{ lines: ["say a"], saveTo: "a" }, { lines: ["say b", command, "never"] }]);
    expect(minutes, command).toMatchObject({ ending, exchange: 1, line, saved: [["a", "a"]] });
  }
  expect([device.times("say Busy"), device.times("never")]).toEqual([3, 0]);
  expect(await talk(device, [{ lines: ["drop"] }], { exitCommand: "drop" })).toMatchObject({ ending: "finished" });
});

test("tries the addresses in turn, trusts only the pinned key, and speaks to old devices", async () => {
  const algorithms = { kex: ["diffie-hellman-group14-sha1"], cipher: ["aes128-cbc"] };
  const [device, other] = await Promise.all([started(startDevice({ algorithms })), started(startDevice())]);
  const calls = [{ lines: ["say a"] }];
  const impostor = await talk(device, calls, { devices: [{ address: "127.0.0.1", hostKey: other.hostKey }] });
  expect(impostor).toEqual({ state: "refused", reason: expect.stringContaining("as terminal_auth.host_key") });
  expect(await talk(other, calls, { password: "wrong" })).toMatchObject({ state: "login-denied" });
  expect([...device.heard, ...other.heard]).toEqual([]);

  const hangsUp = createServer((socket) => socket.destroy()).listen(device.port, "127.0.0.2");
  onTestFinished(() => void hangsUp.close());
  await once(hangsUp, "listening");
  const devices = [{ address: "127.0.0.2" }, { address: "127.0.0.1", hostKey: device.hostKey }];
  expect(await talk(device, calls, { devices })).toMatchObject({ ending: "finished", address: "127.0.0.1" });
});

test("drives a real shell, and a smart device's commands one by one", async () => {
  const server = await started(startSshServer());
  const calls = [{ lines: ["kept=yes", 'echo "[$kept]"'], saveTo: "state" }];
  expect((await talk(server, calls)).saved).toEqual([["state", "[yes]"]]);
  expect((await talk(server, calls, { isSmart: true })).saved).toEqual([["state", "[]"]]);
  expect((await talk(server, [{ lines: ["echo PANIC"] }], { isSmart: true })).ending).toBe("critical");
});

test("a reply is the same however it is cut into pieces", () => {
  const printed = `echo $x # y\r\n${"long ".repeat(2000)}\r\nSure? \r\nab\bc\r\n\x1b[1mbold\x1b[0m\r\nrouter#`;
  const cues = { ...CUES, responses: [{ question: "Sure?", answer: "y" }] };
  for (const size of [1, 2, 3, 7, 64, 1000, printed.length]) {
    const answers = [];
    const screen = new Screen(cues, (answer) => answers.push(answer), "echo $x # y");
    const prompts = printed.match(new RegExp(`.{1,${size}}`, "gs")).map((piece) => screen.take(piece));
    expect(prompts.indexOf(true)).toBe(prompts.length - 1);
    expect(answers).toEqual(["y"]);
    expect(screen.text({ atPrompt: true })).toBe(`echo $x # y\r\n${"long ".repeat(2000)}\r\nSure? \r\nac\r\nbold\r\n`);
  }
});
