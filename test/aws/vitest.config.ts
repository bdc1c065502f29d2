import { defineConfig } from "vitest/config";

const HALF_AN_HOUR = 30 * 60_000;

/** `npm run test:aws`. Unlike every other test, these use the caller's own AWS configuration. */
export default defineConfig({
  test: {
    include: ["test/scenarios/*.test.ts"],
    // What a stack retains is beyond Hearth's reach, and would be left running.
    testNamePattern: /^(?!.*Retain)/,
    setupFiles: "test/aws/setup.ts",
    env: { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true" },
    // One at a time stays within a new account's quotas.
    fileParallelism: false,
    testTimeout: HALF_AN_HOUR,
    hookTimeout: HALF_AN_HOUR,
  },
});
