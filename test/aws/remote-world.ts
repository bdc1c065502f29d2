import { EC2Client } from "@aws-sdk/client-ec2";
import { expect, onTestFinished, vi } from "vitest";
import { createCloud } from "../../shared/cloud/cloud.ts";
import { type Kind, LISTINGS } from "../../shared/cloud/listings.ts";
import { TAGS } from "../../shared/resources/part.ts";
import type * as local from "../support/world.ts";

type Json = ReturnType<typeof JSON.parse>;

const { HEARTH_TEST_PROJECT_URL: url, HEARTH_TEST_PROJECT_TOKEN: token } = process.env;
/** No scenario makes a placement group, and moto cannot list them. */
const KINDS = Object.keys(LISTINGS).filter((kind) => !["rootVolumeTask", "placementGroup"].includes(kind)) as Kind[];

/** Gives a `startWorld` whose worlds are a project of a running install. They only read EC2, and see only their own. */
export function remoteWorlds({ World, PROFILE }: typeof local): () => Promise<local.World> {
  if (!url || !token) throw new Error("Run these through `npm run test:aws`.");
  const connected = new EC2Client().config.region().then((region) => createCloud({ region }));

  class RemoteWorld extends World {
    protected override token = token;
    protected override settleMs = 15 * 60_000;
    protected override pollMs = 1000;
    private readonly stackIds: string[] = [];

    override get endpoint(): string {
      return url;
    }

    override async call(method: string, path: string, body?: unknown): Promise<local.Reply> {
      const reply = await super.call(method, path, body);
      if (path === "/stacks" && reply.status === 201) this.stackIds.push(reply.json.stack.id);
      return reply;
    }

    override ec2 = async (action: Json, input: Json): Promise<Json> => {
      if (!action.startsWith("Describe")) throw new Error(`A scenario may not call ${action} in a real account.`);
      const Filters = [...(input.Filters ?? []), { Name: `tag:${TAGS.stack}`, Values: this.stackIds }];
      return (await connected).ec2(action, { ...input, Filters });
    };

    override async leftovers(): Promise<string[]> {
      const ids = [];
      for (const kind of this.stackIds.length > 0 ? KINDS : []) {
        const found: Json[] = await (await connected).list(kind, { [`tag:${TAGS.stack}`]: this.stackIds });
        const live = found.filter(({ State }) => !/^(terminated|delet)/.test(State?.Name ?? State));
        ids.push(...live.map((one) => String(LISTINGS[kind].id(one))));
      }
      return ids;
    }

    override async close(): Promise<void> {
      for (const { stack_name } of (await this.call("GET", "/stacks")).json.stacks) {
        expect((await this.remove(stack_name)).stack_status_reason).toMatch(/successfully/);
      }
      await this.call("PUT", "/profile", {});
      await vi.waitFor(async () => expect(await this.leftovers()).toEqual([]), { timeout: 60_000, interval: 2000 });
    }
  }

  return async () => {
    const world = new RemoteWorld();
    // Fails for want of credentials now, while nothing has been made.
    await (await connected).ec2("DescribeAvailabilityZones", {});
    onTestFinished(() => world.close());
    const { status, text } = await world.call("PUT", "/profile", PROFILE);
    expect(status, text).toBeLessThan(300);
    return world;
  };
}
