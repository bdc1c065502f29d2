import type { ResourceType } from "../resource-type.ts";
import { softwareComponent } from "./component.ts";
import { softwareDeployment, structuredDeployment } from "./deployment.ts";
import { DEPLOYMENT_GROUPS } from "./group.ts";

export const SOFTWARE_TYPES: readonly ResourceType[] = [
  softwareComponent,
  softwareDeployment,
  structuredDeployment,
  ...DEPLOYMENT_GROUPS,
];
