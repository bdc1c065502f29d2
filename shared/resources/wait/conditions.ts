import { toValueMap } from "../../template/value.ts";
import { defineResource } from "../resource-type.ts";
import { integer, number, string } from "../schema.ts";
import { cfnHandle, heatHandle, swiftHandle, updateHandle } from "./handles.ts";
import { waitForReports } from "./wait.ts";

const TIMEOUT = ["How many seconds to wait.", { required: true, min: 1, max: 43_200 }] as const;
const COUNT = "How many signals of success, with different ids, to wait for.";
const DATA = "As JSON text, the data of each signal by its id.";

const handle = string("The handle that the signals are sent to.", { required: true });
const count = integer(COUNT, { default: 1, min: 1, onChange: "update" });

export const heatCondition = defineResource({
  name: "OS::Heat::WaitCondition",
  description: "Completes once its handle has had enough signals of success.",
  properties: { handle, timeout: number(...TIMEOUT), count },
  attributes: { data: DATA },

  async deploy(context, properties) {
    const data = await waitForReports(context, { ...properties, takes: [heatHandle, cfnHandle, updateHandle] });
    return { id: context.ownId, attributes: toValueMap({ data }) };
  },
});

export const cfnCondition = defineResource({
  name: "AWS::CloudFormation::WaitCondition",
  description: heatCondition.description,
  properties: { Handle: handle, Timeout: integer(...TIMEOUT), Count: count },
  attributes: { Data: DATA },

  async deploy(context, { Handle: handle, Timeout: timeout, Count: count }) {
    const takes = [cfnHandle, updateHandle];
    const Data = await waitForReports(context, { handle, timeout, count, takes, paths: ["Handle", "Count"] });
    return { id: context.ownId, attributes: toValueMap({ Data }) };
  },
});

export const swiftSignal = defineResource({
  name: "OS::Heat::SwiftSignal",
  description: heatCondition.description,
  properties: { handle, timeout: number(...TIMEOUT), count: integer(COUNT, { default: 1, min: 1, max: 1000 }) },
  attributes: { data: DATA },

  async deploy(context, properties) {
    const data = await waitForReports(context, { ...properties, takes: [swiftHandle] });
    return { id: context.ownId, attributes: toValueMap({ data }) };
  },
});
