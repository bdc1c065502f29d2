import { toJsonText } from "../../template/text.ts";
import { isUnknown, UNKNOWN } from "../../template/unknown.ts";
import { toValueMap } from "../../template/value.ts";
import { type AttributeSchema, defineResource } from "../resource-type.ts";
import { string } from "../schema.ts";
import { receiveReport, type SignalFormat } from "./reports.ts";

const HEAT_KEYS = { status: "status", reason: "reason", data: "data", id: "id" };
const CFN_FORMAT: SignalFormat = {
  keys: { status: "Status", reason: "Reason", data: "Data", id: "UniqueId" },
  required: ["Status", "UniqueId"],
};

/** API Gateway and Lambda throttle a crowd of guests, and a boot script does not try twice. */
const CURL = "curl --retry 10 -i";
const JSON_HEADERS = "-H 'Content-Type: application/json' -H 'Accept: application/json'";

const secret = (description: string): AttributeSchema => ({ description, secret: true });

export const heatHandle = defineResource({
  name: "OS::Heat::WaitConditionHandle",
  description: "Where servers send the signals that a wait condition counts.",
  properties: {
    signal_transport: string("How servers are to signal it.", {
      default: "TOKEN_SIGNAL",
      allowed: ["CFN_SIGNAL", "TEMP_URL_SIGNAL", "HEAT_SIGNAL", "NO_SIGNAL", "ZAQAR_SIGNAL", "TOKEN_SIGNAL"],
    }),
  },
  attributes: {
    token: secret("With TOKEN_SIGNAL, the value for the X-Auth-Token header."),
    endpoint: "With TOKEN_SIGNAL, the URL to POST to.",
    curl_cli: secret("With TOKEN_SIGNAL, a command that sends a signal. Add --data-binary to give it a body."),
    signal: secret("As JSON text. With the other transports it has alarm_url, which needs no token."),
  },
  cloudFree: true,
  onSignal: (arrival) => receiveReport(arrival, { keys: HEAT_KEYS }),

  async deploy(context, { signal_transport: transport }) {
    const id = context.ownId;
    const path = ["signal_transport"];
    if (transport === "ZAQAR_SIGNAL") throw context.unsupported("AWS has no Zaqar. Use TOKEN_SIGNAL.", path);
    if (transport === "NO_SIGNAL") {
      context.warn("Approximated", "With NO_SIGNAL it has no URL, so only a deployer can signal it.", path);
      return { id, attributes: toValueMap({ signal: "{}" }) };
    }
    if (transport === "HEAT_SIGNAL") {
      context.warn("Approximated", "Its signal attribute has no Keystone credentials: alarm_url needs none.", path);
    }
    const { token, endpoint, signalUrl } = await context.guestAccess();
    if (transport !== "TOKEN_SIGNAL") {
      const signal = madeFrom(token, toJsonText(toValueMap({ alarm_url: signalUrl })));
      return { id, attributes: toValueMap({ signal }) };
    }
    const command = madeFrom(token, `${CURL} -X POST -H 'X-Auth-Token: ${token}' ${JSON_HEADERS} ${endpoint}`);
    return { id, attributes: toValueMap({ token, endpoint, curl_cli: command, signal: "null" }) };
  },
});

export const cfnHandle = defineResource({
  name: "AWS::CloudFormation::WaitConditionHandle",
  description: "Where servers send the signals that a wait condition counts. Its Ref is a URL that takes a PUT.",
  properties: {},
  attributes: {},
  cloudFree: true,
  onSignal: (arrival) => receiveReport(arrival, CFN_FORMAT),

  async deploy(context) {
    const { signalUrl } = await context.guestAccess();
    return { id: context.ownId, reference: signalUrl, secretReference: true };
  },
});

export const updateHandle = defineResource({
  ...cfnHandle,
  name: "OS::Heat::UpdateWaitConditionHandle",
  description: "Like CloudFormation's handle, but every update gives it a new URL and no signals.",
  replacedByEveryUpdate: true,
});

export const swiftHandle = defineResource({
  name: "OS::Heat::SwiftSignalHandle",
  description: "Where servers send the signals that a SwiftSignal counts. Hearth's API stands in for Swift.",
  properties: {},
  attributes: {
    token: "Empty, since the URL needs none.",
    endpoint: secret("The URL to PUT to."),
    curl_cli: secret("A command that sends a signal. Add --data-binary to give it a body."),
  },
  cloudFree: true,
  onSignal: (arrival) => receiveReport(arrival, { keys: HEAT_KEYS, allowsOtherKeys: true }),

  async deploy(context) {
    const { signalUrl: url } = await context.guestAccess();
    const attributes = toValueMap({ token: "", endpoint: url, curl_cli: madeFrom(url, `${CURL} -X PUT '${url}'`) });
    return { id: context.ownId, reference: url, secretReference: true, attributes };
  },
});

export const HANDLES = [heatHandle, cfnHandle, updateHandle, swiftHandle] as const;

function madeFrom(ingredient: string, text: string): string {
  return isUnknown(ingredient) ? UNKNOWN : text;
}
