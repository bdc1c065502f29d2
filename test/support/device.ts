import { startSshServer } from "./ssh-server.ts";

export const ENABLE_SECRET = "enable-me-4711";

/** A router's command line on 127.0.0.1. It echoes letter by letter, and `heard` has every line that it was sent. */
export async function startDevice({ algorithms = undefined, port = 0 } = {}) {
  const heard: string[] = [];
  const server = await startSshServer({ algorithms, port, device });
  const times = (line) => heard.filter((one) => one === line).length;

  async function device(channel, dropConnections) {
    const keys = (async function* () {
      for await (const piece of channel.setEncoding("utf8")) yield* piece;
    })();
    const key = async () => (await keys.next().catch(() => undefined))?.value;
    async function ask(question, { echo = true } = {}) {
      channel.write(question);
      let line = "";
      for (let one = await key(); one !== "\n"; one = await key()) {
        if (one === undefined) return undefined;
        if (echo) channel.write(one);
        line += one;
      }
      channel.write("\r\n");
      heard.push(line);
      return line;
    }
    const say = (text) => channel.write(`${text}\r\n`);

    channel.write("#### Routers Inc ####\r\n");
    for (let depth = 1; depth > 0; ) {
      const line = await ask(depth > 1 ? "router(config)# " : "router# ");
      const [word, ...rest] = line?.split(" ") ?? [];
      if (line === undefined || word === "hang") return;
      if (word === "drop") return dropConnections();
      if (word === "exit") depth--;
      else if (word === "configure") depth++;
      else if (word === "say") say(rest.join(" "));
      else if (word === "show") say("Version 15.2\r\nUptime 3 days");
      else if (word === "leak") say([...rest, server.password, ENABLE_SECRET].join(" "));
      else if (word === "commit") say(times(line) < 3 ? "Busy, try later" : "Committed");
      else if (word === "flaky") say(times(line) < 2 ? "% Not ready" : "Ready");
      else if (word === "flood") say("x".repeat(1_100_000));
      else if (word === "enable") say((await ask("Password: ", { echo: false })) === ENABLE_SECRET ? "OK" : "% Denied");
      else if (word === "dir") {
        channel.write("a.bin\r\n--More--");
        await key();
        say(`${"\b".repeat(8)}b.bix\bn`);
      } else say("% Invalid input");
    }
    channel.exit(0);
    channel.end();
  }
  return { ...server, heard, times };
}
