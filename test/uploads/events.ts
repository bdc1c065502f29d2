import { randomUUID } from "node:crypto";

export const TICK = { source: "aws.events", "detail-type": "Scheduled Event", detail: {} };

/** As S3 sends it to EventBridge. */
export function objectCreated({ key, version, size, sequencer, time = "2026-01-01T00:00:00Z" }) {
  const encoded = encodeURIComponent(key).replaceAll("%20", "+").replaceAll("%2F", "/");
  const object = { key: encoded, size, etag: "0", "version-id": version, sequencer };
  const detail = { version: "0", bucket: { name: "uploads" }, object, reason: "PutObject" };
  return { version: "0", id: randomUUID(), "detail-type": "Object Created", source: "aws.s3", time, detail };
}

/** As SQS hands them to a Lambda. */
export function batchOf(...events) {
  const record = (event, index) => ({ messageId: `m${index}`, body: JSON.stringify(event), eventSource: "aws:sqs" });
  return { Records: events.map(record) };
}

/** A stack that shows `value`, and takes `seconds` to create. */
export const showing = (value, seconds = 0) => `heat_template_version: rocky
resources:
  ${seconds ? `slow: {type: OS::Heat::TestResource, properties: {wait_secs: ${seconds}}}` : "{}"}
outputs:
  shown: {value: ${value}}
`;
