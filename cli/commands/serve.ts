import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { startHost } from "../../local/host.ts";
import { Failure, hasCode } from "../failure.ts";

interface ServeOptions {
  readonly port: number;
  readonly state: string;
  readonly sandbox?: boolean;
}

export async function serve({ port, state, sandbox = false }: ServeOptions): Promise<void> {
  const token = process.env.HEARTH_TOKEN || randomBytes(24).toString("base64url");
  const stateDir = resolve(state);
  const host = await startHost({ stateDir, port, sandbox, token, log: console.error }).catch((error) => {
    throw hasCode(error, "EADDRINUSE") ? new Failure(`Port ${port} is in use. Choose another with --port.`) : error;
  });
  console.log(`Hearth is listening on ${host.url}\nState: ${stateDir}`);
  await new Promise((stop) => process.once("SIGINT", stop).once("SIGTERM", stop));
  await host.close();
}
