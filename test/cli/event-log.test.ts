import { expect, test } from "vitest";
import { fieldsOf, type StackEvent } from "../../cli/api-types.ts";
import { EventLog, printStep } from "../../cli/event-log.ts";
import { Terminal } from "../../cli/terminal.ts";
import { toValue } from "../../shared/template/value.ts";

function logOf(
  events: [stack: string, resource: string, physicalId: string | null, status: string, reason?: string][],
) {
  const lines: string[] = [];
  const stream = { write: (line: string) => lines.push(line.replace(/ +/g, " ")) } as unknown as NodeJS.WriteStream;
  const log = new EventLog({ name: "app", id: "app-id" });
  for (const [stack, resource_name, physical_resource_id, resource_status, resource_status_reason] of events) {
    const links = [{ rel: "stack", href: `http://127.0.0.1/v1/p/stacks/${stack}/${stack}-id` }];
    const event = {
      event_time: "T",
      resource_name,
      physical_resource_id,
      resource_status,
      resource_status_reason,
      links,
    };
    const step = log.read(fieldsOf<StackEvent>(toValue(event)));
    if (step) printStep(step, new Terminal(stream));
  }
  return { lines, causes: log.causes };
}

test("a nested resource is named by its path, and its failure is the root cause", () => {
  const { lines, causes } = logOf([
    ["app", "tier", "child-id", "CREATE_IN_PROGRESS", "state changed"],
    ["child", "db", null, "CREATE_FAILED", "No capacity"],
    ["child", "child", "child-id", "CREATE_FAILED", "db failed"],
    ["app", "tier", "child-id", "CREATE_FAILED", "db failed"],
    ["app", "app", "app-id", "CREATE_FAILED", "tier failed"],
  ]);
  expect(lines).toEqual([
    "T CREATE_IN_PROGRESS tier\n",
    "T CREATE_FAILED tier.db No capacity\n",
    "T CREATE_FAILED tier db failed\n",
    "T CREATE_FAILED app tier failed\n",
  ]);
  expect(causes).toEqual([{ name: "tier.db", reason: "No capacity" }]);
});

test("a cause outlasts a rollback, but not the start of another operation", () => {
  const { causes } = logOf([
    ["app", "db", null, "CREATE_FAILED", "Of an earlier operation"],
    ["app", "app", "app-id", "UPDATE_IN_PROGRESS"],
    ["app", "app", "app-id", "UPDATE_FAILED", "Timed out"],
    ["app", "app", "app-id", "ROLLBACK_IN_PROGRESS"],
    ["app", "app", "app-id", "ROLLBACK_COMPLETE"],
  ]);
  expect(causes).toEqual([{ name: "app", reason: "Timed out" }]);
});

test("text from a template cannot steer the terminal", () => {
  const { lines } = logOf([["app", "a\x1b[2J", null, "CREATE_FAILED", "b\rc"]]);
  expect(lines).toEqual(["T CREATE_FAILED a\uFFFD[2J b\uFFFDc\n"]);
});
