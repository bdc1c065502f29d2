import { createHostHandler } from "./handler.ts";

export const handler = createHostHandler("aws");
