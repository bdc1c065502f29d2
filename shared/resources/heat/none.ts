import { defineResource } from "../resource-type.ts";

export const none = defineResource({
  name: "OS::Heat::None",
  description: "Stands in for any type and does nothing. It takes any property, and every attribute is null.",
  properties: {},
  attributes: {},
  acceptsAnything: true,
  cloudFree: true,
  deploy: (context) => ({ id: context.ownId }),
});
