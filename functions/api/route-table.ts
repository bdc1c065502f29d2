import { projectRoute, type Route } from "./route.ts";
import { listEvents, listResourceEvents, showEvent } from "./routes/events.ts";
import { redirectTo } from "./routes/lookups.ts";
import { listOutputs, showOutput } from "./routes/outputs.ts";
import { putProfile, showProfile } from "./routes/profile.ts";
import { listResources, showMetadata, showResource } from "./routes/resources.ts";
import { listStacks, listStacksInDetail } from "./routes/stack-list.ts";
import { createStack, deleteStack, showStack, updateStack } from "./routes/stacks.ts";
import { mintToken } from "./routes/tokens.ts";
import { validateTemplate } from "./routes/validate.ts";
import { listVersions } from "./routes/versions.ts";

const LOOKUP = "/stacks/{stack}";
const STACK = "/stacks/{stack}/{id}";
const RESOURCE = `${STACK}/resources/{resource}`;

/** The first match wins, so a fixed word comes before a parameter in the same place. */
export const ROUTES: readonly Route[] = [
  { method: "GET", path: "/", handle: listVersions },
  { method: "POST", path: "/tokens", handle: mintToken },

  projectRoute("GET", "/profile", showProfile),
  projectRoute("PUT", "/profile", putProfile),
  projectRoute("POST", "/validate", validateTemplate, "reader"),

  projectRoute("GET", "/stacks", listStacks),
  projectRoute("POST", "/stacks", createStack),
  projectRoute("GET", "/stacks/detail", listStacksInDetail),

  projectRoute("GET", LOOKUP, redirectTo("")),
  projectRoute("PUT", LOOKUP, redirectTo("")),
  projectRoute("PATCH", LOOKUP, redirectTo("")),
  projectRoute("DELETE", LOOKUP, redirectTo("")),
  projectRoute("GET", `${LOOKUP}/resources`, redirectTo("/resources")),
  projectRoute("GET", `${LOOKUP}/events`, redirectTo("/events")),

  projectRoute("GET", STACK, showStack),
  projectRoute("PUT", STACK, updateStack("PUT")),
  projectRoute("PATCH", STACK, updateStack("PATCH")),
  projectRoute("DELETE", STACK, deleteStack),
  projectRoute("GET", `${STACK}/outputs`, listOutputs),
  projectRoute("GET", `${STACK}/outputs/{output}`, showOutput),
  projectRoute("GET", `${STACK}/events`, listEvents),
  projectRoute("GET", `${STACK}/resources`, listResources),

  projectRoute("GET", RESOURCE, showResource),
  projectRoute("GET", `${RESOURCE}/metadata`, showMetadata),
  projectRoute("GET", `${RESOURCE}/events`, listResourceEvents),
  projectRoute("GET", `${RESOURCE}/events/{event}`, showEvent),
];
