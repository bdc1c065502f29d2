import type { EventBridgeClient, EventBridgeClientConfig } from "@aws-sdk/client-eventbridge";
import { type Publish, STATUS_EVENT, type StatusChange } from "../shared/store/status-feed.ts";

const MOST_IN_A_CALL = 10;
/** After a failure, calls fail at once for this long, so that an outage does not use up a Lambda's time. */
const REST_MS = 30_000;

/** Publishes on the default bus. Most invocations never do, so the SDK is loaded on first use. */
export function eventBridgePublisher(install: string, config: EventBridgeClientConfig): Publish {
  let client: EventBridgeClient | undefined;
  let restsUntil = 0;

  async function send(changes: readonly StatusChange[]): Promise<void> {
    const { EventBridgeClient, PutEventsCommand } = await import("@aws-sdk/client-eventbridge");
    client ??= new EventBridgeClient({ ...config, maxAttempts: 2 });
    const Entries = changes.map((change) => ({
      Source: STATUS_EVENT.source,
      DetailType: STATUS_EVENT.detailType,
      Detail: JSON.stringify({ install, ...change }),
    }));
    const answer = await client.send(new PutEventsCommand({ Entries }));
    // PutEvents succeeds even when entries fail.
    const failed = answer.Entries?.find(({ ErrorCode }) => ErrorCode);
    if (failed) throw new Error(`EventBridge did not take an event (${failed.ErrorCode}).`);
  }

  return async (changes) => {
    if (Date.now() < restsUntil) throw new Error("EventBridge failed a moment ago.");
    try {
      for (let at = 0; at < changes.length; at += MOST_IN_A_CALL) await send(changes.slice(at, at + MOST_IN_A_CALL));
    } catch (error) {
      restsUntil = Date.now() + REST_MS;
      throw error;
    }
  };
}
