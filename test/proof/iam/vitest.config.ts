import { defineConfig } from "vitest/config";
import base from "../../../vitest.config.ts";

/** `npm run test:iam`: the tests that deploy to the cloud, with every call judged by the install's policies. */
export default defineConfig({
  test: {
    ...base.test,
    include: [
      "test/proof/iam/*.check.ts",
      "test/{scenarios,resources}/*.test.ts",
      "test/cloudify/{aws,proxies,rest}.test.ts",
      "test/tosca/infrastructure.test.ts",
      "test/api/access.test.ts",
      "test/uploads/handler.test.ts",
    ],
    globalSetup: "test/proof/iam/global-setup.ts",
    setupFiles: "test/proof/iam/setup.ts",
  },
});
