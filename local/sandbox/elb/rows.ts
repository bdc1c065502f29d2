import type { Row } from "../table.ts";

// The id of each is its ARN.

export interface BalancerRow extends Row {
  readonly name: string;
  readonly scheme: "internal" | "internet-facing";
  readonly interfaceId: string;
  readonly hasGroups: boolean;
  /** Set once it is deleted: when it gives back its interface and address. */
  readonly releasesAt?: number;
}

export interface TargetRow {
  readonly Id: string;
  readonly Port: number;
  readonly AvailabilityZone?: string;
}

export interface TargetGroupRow extends Row {
  readonly name: string;
  readonly vpcId: string;
  readonly protocol: "TCP" | "UDP";
  readonly port: number;
  readonly check: {
    readonly HealthCheckProtocol: "TCP" | "HTTP" | "HTTPS";
    readonly HealthCheckIntervalSeconds: number;
    readonly HealthCheckTimeoutSeconds: number;
  };
  readonly attributes: Readonly<Record<string, string>>;
  readonly targets: readonly TargetRow[];
}

export interface ListenerRow extends Row {
  readonly balancerArn: string;
  readonly port: number;
  readonly protocol: "TCP" | "UDP";
  readonly targetGroupArn: string;
}
