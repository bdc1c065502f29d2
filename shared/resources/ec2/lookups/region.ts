import { UNKNOWN } from "../../../template/unknown.ts";
import type { Lookup } from "../../lookup.ts";

/** It takes no argument. */
export const regionLookup: Lookup<string> = {
  name: "region",
  ask: async (_nothing, { cloud }) => cloud.region,
  assume: () => UNKNOWN,
};
