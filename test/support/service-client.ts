import { onTestFinished } from "vitest";
import { motoUrl } from "./moto.ts";
import type { World } from "./world.ts";

/** An SDK client of the world's cloud, for acting as someone other than Hearth. */
export function clientOf<Client extends { destroy(): void }>(
  world: World,
  Sdk: new (config: object) => Client,
): Client {
  const client = new Sdk({ region: world.host.ports.region, endpoint: motoUrl });
  world.host.sandbox?.attach(client as never);
  onTestFinished(() => client.destroy());
  return client;
}
