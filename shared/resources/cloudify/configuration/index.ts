import type { Plugin } from "../task.ts";
import { clearCloudConfig, writeCloudConfig } from "./cloud-config.ts";
import { loadConfiguration } from "./loader.ts";
import { loadFromConfig } from "./node-params.ts";

export const configuration: Plugin = {
  tasks: [writeCloudConfig, clearCloudConfig, loadConfiguration, loadFromConfig],
  parts: [],
};
