import { inspect } from "node:util";
import { expect, test, vi } from "vitest";
import { task } from "../../functions/task.ts";

test("a task's error reaches the log, and nothing of it reaches Step Functions", async () => {
  const log = vi.fn();
  const handler = task("Schedule", log, async () => {
    throw new TypeError("bad value hunter2");
  });
  const error = await handler({ rootId: "root" }, {}).catch((thrown) => thrown);
  expect(error.message).toBe("Schedule failed. Its log has the cause.");
  // Lambda's runtime serializes an error's own properties too.
  expect(inspect(error, { showHidden: true, depth: null })).not.toContain("hunter2");
  expect(inspect(log.mock.calls)).toContain("bad value hunter2");
});
