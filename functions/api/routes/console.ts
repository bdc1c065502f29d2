import { extname } from "node:path";
import { CONSOLE_FILES } from "../console-files.ts";
import { ApiError } from "../errors.ts";
import type { Reply } from "../reply.ts";
import { pathParameter, type Request } from "../request.ts";

const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy allowed, the browser refuses to make markup of any string.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

export function showPage(_request: Request): Reply {
  return fileReply("index.html");
}

export function showFile(request: Request): Reply {
  return fileReply(pathParameter(request, "file"));
}

function fileReply(name: string): Reply {
  const text = CONSOLE_FILES.get(name);
  if (text === undefined) throw new ApiError(404, "NotFound", "This build of Hearth has no such file of the console.");
  return {
    headers: { "content-security-policy": POLICY, "referrer-policy": "no-referrer" },
    file: { type: `${TYPES[extname(name)]}; charset=utf-8`, text },
  };
}
