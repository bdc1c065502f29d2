type Names = Readonly<Record<string, string>>;

/** What the old cloud's names mean in this account, so that templates can stay as they are. */
export interface Profile {
  /** To an AMI id, a well-known release, or `ssm:` and the name of a parameter that holds one. */
  readonly images?: Names;
  readonly flavors?: Names;
  /** Both to the id of an existing subnet. */
  readonly networks?: Names;
  readonly subnets?: Names;
  readonly external_networks?: readonly string[];
  readonly security_groups?: Names;
  readonly zones?: Names;
  /** To an AWS region. */
  readonly regions?: Names;
  /** These three to the id of one that exists. */
  readonly servers?: Names;
  readonly volumes?: Names;
  readonly snapshots?: Names;
  /** To an EBS type. */
  readonly volume_types?: Names;
  /** The home VPC. By default, the account's default VPC. */
  readonly vpc?: string;
  /** The key pair of each TOSCA Compute node that names none. */
  readonly key_name?: string;
  /** New servers may read the metadata service without a token. Otherwise the image and the account decide. */
  readonly allow_imdsv1?: boolean;
}

/** Names come from templates, so `constructor` must not find what every object inherits. */
export function mapped(names: Names | undefined, name: string): string | undefined {
  return names && Object.hasOwn(names, name) ? names[name] : undefined;
}
