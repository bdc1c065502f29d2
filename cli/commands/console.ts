import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiClient } from "../api-client.ts";
import { endpointFromEnvironment, tokenFromEnvironment } from "../http.ts";
import { printJson, stderr, stdout } from "../terminal.ts";
import { mint, projectIn } from "../tokens.ts";

const OPENERS: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};
/** An opener may last as long as the browser does. One that fails does so at once. */
const OPENER_WAIT_MS = 2000;

export async function openConsole({ open, json }: { readonly open: boolean; readonly json?: boolean }): Promise<void> {
  const endpoint = endpointFromEnvironment();
  const page = new URL("../console", endpoint).href;
  // A browser sends no fragment to the server, so no access log can hold the token.
  const url = `${page}#${new URLSearchParams({ project: projectIn(endpoint), token: await tokenFor(endpoint) })}`;
  if (json) return printJson(new Map([["url", url]]));
  if (open && (await openInBrowser(url))) return stdout.line(`Opened ${page} in your browser.`);
  stderr.line("Open this address in a browser. It holds a token, so keep it to yourself.");
  stdout.line(url);
}

/** A token that expires and sees one project, where the caller may make one. */
async function tokenFor(endpoint: string): Promise<string> {
  try {
    return (await mint(endpoint, { project: projectIn(endpoint), role: "deployer", ttl_seconds: undefined })).token;
  } catch (error) {
    const given = tokenFromEnvironment();
    if (!given) throw error;
    // An expired token or an absent server is better explained here than in the browser.
    await new ApiClient(endpoint, given).stacks();
    return given;
  }
}

async function openInBrowser(url: string): Promise<boolean> {
  const { BROWSER, DISPLAY, WAYLAND_DISPLAY } = process.env;
  const desktop = OPENERS[process.platform] ?? (DISPLAY || WAYLAND_DISPLAY ? ["xdg-open"] : []);
  const [command, ...args] = BROWSER ? [BROWSER] : desktop;
  if (!command) return false;
  const child = spawn(command, [...args, url], { stdio: "ignore", detached: true });
  const exited = once(child, "exit").then(
    ([code]) => code === 0,
    () => false,
  );
  const opened = await Promise.race([exited, sleep(OPENER_WAIT_MS, true, { ref: false })]);
  child.unref();
  return opened;
}
