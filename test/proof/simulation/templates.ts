import type { Dice } from "./dice.ts";

type Resources = Record<string, { type: string; properties: object }>;

const ref = (name: string) => ({ get_resource: name });

/** A stack's templates over time. Each keeps most of the choices of the one before, as an author's edits do. */
export class Author {
  private readonly choices = new Map<string, number>();
  private resources: Resources = {};
  /** How likely each optional thing is. Most stacks are small, and a few have everything. */
  private readonly richness: number;

  constructor(private readonly dice: Dice) {
    this.richness = dice.pick([0.15, 0.2, 0.2, 0.3, 0.3, 0.4, 0.6]);
  }

  next({ fails = false } = {}) {
    const boldness = this.dice.pick([0.1, 0.25, 0.5]);
    for (const key of this.choices.keys()) if (this.dice.chance(boldness)) this.choices.delete(key);
    this.resources = {};
    const nets = ["a", "b"].filter((name, i) => this.has(`net ${name}`, i === 0 ? 2 : 0.6));
    const routed = this.networks(nets);
    const groups = this.securityGroups();
    const servers = ["one", "two"].filter((name, i) => this.has(name, i === 0 ? 1.8 : 0.6));
    const ports = this.servers(servers, nets, groups);
    this.floatingIp(ports.flatMap(({ port, net }) => (routed.includes(net) ? port : [])));
    this.volume(servers);
    this.pool(nets);
    const made = Object.keys(this.resources);
    this.add("value", "OS::Heat::Value", { value: made.length > 0 ? ref(this.choose("value", made)) : "none" });
    if (fails) {
      const after = ref(this.dice.pick([...made, "value"]));
      this.add("failing", "OS::Heat::TestResource", { fail: true, value: after, wait_secs: this.dice.pick([0, 20]) });
    }
    return { heat_template_version: "2021-04-16", resources: this.resources };
  }

  /** Returns the networks that have a way out. */
  private networks(nets: string[]): string[] {
    for (const net of nets) {
      const cidrs = net === "a" ? ["10.1.0.0/24", "10.1.0.0/23", "10.3.0.0/24"] : ["10.1.8.0/24", "10.2.0.0/24"];
      this.add(`net_${net}`, "OS::Neutron::Net", {});
      this.add(`subnet_${net}`, "OS::Neutron::Subnet", {
        network: ref(`net_${net}`),
        cidr: this.choose(`cidr ${net}`, cidrs),
      });
    }
    if (!this.has("router", 1.5)) return [];
    const router = this.choose("router name", ["router", "router", "other_router"]);
    const hasGateway = this.has("gateway", 2.5);
    this.add(router, "OS::Neutron::Router", hasGateway ? { external_gateway_info: { network: "public" } } : {});
    const linked = nets.filter((net) => this.has(`link ${net}`, 3));
    for (const net of linked)
      this.add(`link_${net}`, "OS::Neutron::RouterInterface", { router: ref(router), subnet: ref(`subnet_${net}`) });
    return hasGateway ? linked : [];
  }

  private securityGroups(): string[] {
    const groups = ["front", "back"].filter((name) => this.has(name, 0.7));
    for (const group of groups) {
      const port = this.choose(`${group} port`, [22, 80]);
      this.add(group, "OS::Neutron::SecurityGroup", {
        rules: [{ protocol: "tcp", port_range_min: port, port_range_max: port }],
      });
      if (!this.has(`${group} rule`)) continue;
      this.add(`${group}_rule`, "OS::Neutron::SecurityGroupRule", {
        security_group: ref(group),
        remote_group: ref(this.choose(`${group} peer`, groups)),
        protocol: "udp",
      });
    }
    return groups;
  }

  private servers(servers: string[], nets: string[], groups: string[]) {
    const ports = (nets.length > 0 ? ["left", "right"] : [])
      .filter((name, i) => this.has(name, i === 0 ? 1.8 : 0.6))
      .map((port) => ({
        port,
        net: this.choose(`${port} net`, nets),
        user: this.choose(`${port} user`, [...servers, ...servers, undefined]),
      }));
    const groupsOf = (name: string) => groups.filter((group) => this.has(`${name} in ${group}`, 2)).map(ref);
    for (const { port, net } of ports)
      this.add(port, "OS::Neutron::Port", { network: ref(`net_${net}`), security_groups: groupsOf(port) });
    for (const name of servers) {
      const own = ports.filter(({ user }) => user === name).map(({ port }) => ({ port: ref(port) }));
      const plugs =
        own.length > 0 ? { networks: own } : { ...this.networkOf(name, nets), security_groups: groupsOf(name) };
      this.add(name, "OS::Nova::Server", { ...this.machine(name), ...plugs });
    }
    return ports;
  }

  private floatingIp(ports: string[]): void {
    if (!this.has("address", ports.length > 0 ? 2.5 : 0.5)) return;
    const port_id = ports.length > 0 ? ref(this.choose("address port", ports)) : undefined;
    const isApart = port_id && this.has("association");
    this.add("address", "OS::Neutron::FloatingIP", { floating_network: "public", ...(!isApart && { port_id }) });
    if (isApart)
      this.add("association", "OS::Neutron::FloatingIPAssociation", { floatingip_id: ref("address"), port_id });
  }

  private volume(servers: string[]): void {
    if (!this.has("volume")) return;
    const volume = this.choose("volume key", ["disk", "disk", "other_disk"]);
    this.add(volume, "OS::Cinder::Volume", { size: 1, name: this.choose("volume name", ["data", "logs"]) });
    if (servers.length === 0 || !this.has("attachment", 3)) return;
    this.add("attachment", "OS::Cinder::VolumeAttachment", {
      volume_id: ref(volume),
      instance_uuid: ref(this.choose("volume user", servers)),
      mountpoint: this.choose("device", ["/dev/vdb", "/dev/vdc"]),
    });
  }

  private pool(nets: string[]): void {
    if (!this.has("pool", 0.8)) return;
    const groupOf = (key: string, counts: number[], resource_def: object) => ({
      type: "OS::Heat::ResourceGroup",
      properties: { count: this.choose(key, counts), resource_def },
    });
    const member = this.choose("member", [
      { type: "OS::Nova::Server", properties: { ...this.machine("member"), ...this.networkOf("member", nets) } },
      { type: "OS::Cinder::Volume", properties: { size: 1 } },
      { type: "OS::Heat::Value", properties: { value: "%index%" } },
    ]);
    const inner = this.has("inner pool") ? groupOf("inner count", [1, 1, 2], member) : member;
    this.resources.pool = groupOf("count", [0, 1, 1, 2], inner);
  }

  private machine(name: string) {
    return {
      image: "linux",
      flavor: this.choose(`${name} flavor`, ["t3.small", "t3.medium"]),
      user_data: this.choose(`${name} script`, ["#!/bin/a", "#!/bin/b"]),
    };
  }

  private networkOf(name: string, nets: string[]) {
    return nets.length > 0 ? { networks: [{ network: ref(`net_${this.choose(`${name} net`, nets)}`) }] } : {};
  }

  private add(name: string, type: string, properties: object): void {
    this.resources[name] = { type, properties };
  }

  private has(key: string, weight = 1): boolean {
    return this.choice(key) < this.richness * weight;
  }

  private choose<T>(key: string, options: readonly T[]): T {
    return options[Math.floor(this.choice(key) * options.length)] as T;
  }

  private choice(key: string): number {
    const choice = this.choices.get(key) ?? this.dice.fraction();
    this.choices.set(key, choice);
    return choice;
  }
}
