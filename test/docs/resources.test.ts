import { expect, test } from "vitest";
import { resourceReference } from "../../scripts/resource-reference.ts";

test("the resource reference is what the schemas say (renew it with npm run docs)", async () => {
  await expect(resourceReference()).toMatchFileSnapshot("../../docs/resources.md");
});
