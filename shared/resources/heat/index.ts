import type { ResourceType } from "../resource-type.ts";
import { none } from "./none.ts";
import { randomString } from "./random-string.ts";
import { resourceChain } from "./resource-chain.ts";
import { resourceGroup } from "./resource-group.ts";
import { testResource } from "./test-resource.ts";
import { value } from "./value.ts";

export const CLOUD_FREE_TYPES: readonly ResourceType[] = [
  none,
  randomString,
  resourceChain,
  resourceGroup,
  testResource,
  value,
];
