import type { Context } from "../context.ts";
import { defineResource } from "../resource-type.ts";
import { boolean, number, record, string } from "../schema.ts";

const ONLY_LOAD = "It only puts load on Heat's engine, so it has no effect here.";
const update = { onChange: "update" } as const;

export const testResource = defineResource({
  name: "OS::Heat::TestResource",
  description: "Waits, fails or is replaced on request, for trying out templates and tools. It needs no cloud.",
  properties: {
    value: string("What the output attribute gives.", { default: "test_string", ...update }),
    update_replace_value: string("Any text. A change to it replaces the resource."),
    update_replace: boolean("Whether a change to value replaces the resource.", { default: false, ...update }),
    fail: boolean("Whether a create or update fails, after its wait.", { default: false, ...update }),
    wait_secs: number("How long each action takes. A negative number means for ever.", { default: 0, ...update }),
    action_wait_secs: record(
      "Waits that take the place of wait_secs.",
      { create: number("For a create."), update: number("For an update."), delete: number("For a delete.") },
      update,
    ),
    constraint_prop_secs: number("A delay in validation.", { default: 0, approximated: ONLY_LOAD, ...update }),
    attr_wait_secs: number("A delay in reading attributes.", { default: 0, approximated: ONLY_LOAD, ...update }),
    client_name: string("A service to poll while waiting.", { default: "", approximated: ONLY_LOAD, ...update }),
    entity_name: string("What to poll that service for.", { default: "", approximated: ONLY_LOAD, ...update }),
  },
  attributes: { output: { description: "The value property.", from: ["value"] } },
  cloudFree: true,
  replacedBy: (before, after) => (after.update_replace && after.value !== before.value ? ["value"] : []),

  deploy(context, { value, fail, wait_secs, action_wait_secs }) {
    const { purpose } = context;
    if (purpose === "create" || purpose === "update") {
      if (value !== context.storedAttributes.get("output")) wait(context, action_wait_secs?.[purpose] ?? wait_secs);
      if (fail && !context.rehearsing)
        throw context.invalid("TestFailure", `Test resource ${context.name} failed, as asked.`);
    }
    return { id: context.physicalName, attributes: new Map([["output", value]]) };
  },

  beforeAction(context, { wait_secs, action_wait_secs }) {
    if (context.purpose === "delete") wait(context, action_wait_secs?.delete ?? wait_secs);
  },
});

function wait(context: Context, seconds: number): void {
  context.sleep(seconds < 0 ? Number.POSITIVE_INFINITY : seconds);
}
