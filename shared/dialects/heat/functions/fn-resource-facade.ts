import { defineFacade } from "./resource-facade.ts";

export const fnResourceFacade = defineFacade([
  ["Metadata", "metadata"],
  ["DeletionPolicy", "deletion_policy"],
  ["UpdatePolicy", "update_policy"],
]);
