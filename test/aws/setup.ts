import { vi } from "vitest";

// `onMoto` skips what needs the sandbox.
vi.mock("../support/world.ts", async (original) => {
  const module = await original<typeof import("../support/world.ts")>();
  const { remoteWorlds } = await import("./remote-world.ts");
  return { ...module, onMoto: true, startWorld: remoteWorlds(module) };
});
