import { labels, withAuthorTags } from "../../ec2/labels.ts";
import type { Tag } from "../../ec2/parts/tags.ts";
import { list, type PropertiesOf, record, string } from "../../schema.ts";
import type { Turn } from "../task.ts";
import { ANY_CALL, CONFIG, isSet, parse } from "./operation.ts";

const Tags = list(
  "Tags.",
  record("A tag.", { Key: string("Its key.", { required: true }), Value: string("Its value.", { default: "" }) }),
);

/** What any call that makes something with tags may be given. */
export const TAGGED_CALL = {
  ...ANY_CALL,
  TagSpecifications: list("Tags by type.", record("One type's.", { ResourceType: string("The type."), Tags })),
};

/** The node's `Tags`, over those that the call gives to `resourceType`. */
export function tagsOf(turn: Turn, call: PropertiesOf<typeof TAGGED_CALL>, resourceType: string): Tag[] {
  const { context, self } = turn;
  const specified = call.TagSpecifications.flatMap(({ ResourceType = resourceType, Tags }) => {
    if (ResourceType === resourceType) return Tags;
    const message = `The TagSpecifications for ${ResourceType} are left out. All that the node makes gets those for ${resourceType}.`;
    context.warn("TagLeftOut", message, [...CONFIG, "TagSpecifications"]);
    return [];
  });
  const own = parse(turn, { Tags }, new Map([["Tags", self.properties.get("Tags") ?? null]]), ["properties"]).Tags;
  const automatic = isSet(self, "cloudify_tagging") ? labels({ Name: self.id }) : [];
  const entries = new Map([...automatic, ...specified, ...own].map(({ Key, Value }) => [Key, Value]));
  return withAuthorTags(context, [], entries, ["properties", "Tags"]);
}
