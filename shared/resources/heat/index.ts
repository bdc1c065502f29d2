import type { ResourceType } from "../resource-type.ts";
import { multipartMime } from "./multipart-mime.ts";
import { none } from "./none.ts";
import { randomString } from "./random-string.ts";
import { resourceChain } from "./resource-chain.ts";
import { resourceGroup } from "./resource-group.ts";
import { cloudConfig, softwareConfig, structuredConfig } from "./software-config.ts";
import { cfnStack, heatStack } from "./stack.ts";
import { testResource } from "./test-resource.ts";
import { value } from "./value.ts";

export const CLOUD_FREE_TYPES: readonly ResourceType[] = [
  cfnStack,
  cloudConfig,
  heatStack,
  multipartMime,
  none,
  randomString,
  resourceChain,
  resourceGroup,
  softwareConfig,
  structuredConfig,
  testResource,
  value,
];
