heat_template_version: 2018-08-31

description: A port with a floating IP that admits HTTP and SSH, for blueprint.yaml to put a server on.

parameters:
  public_network:
    type: string
    description: The external network that the floating IP comes from.
    default: public
  admin_cidr:
    type: string
    description: Where SSH may come from.
    default: 192.0.2.0/24

resources:
  network:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 10.30.1.0/24

  router:
    type: OS::Neutron::Router
    properties:
      external_gateway_info:
        network: {get_param: public_network}

  router_interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: subnet}

  security_group:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: tcp, port_range_min: 80, port_range_max: 80, remote_ip_prefix: 0.0.0.0/0}
        - {protocol: tcp, port_range_min: 22, port_range_max: 22, remote_ip_prefix: {get_param: admin_cidr}}

  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
      security_groups: [{get_resource: security_group}]

  floating_ip:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: public_network}
      port_id: {get_resource: port}

outputs:
  interface:
    description: The port, which in EC2 is a network interface.
    value: {get_resource: port}
  address:
    description: Its public address.
    value: {get_attr: [floating_ip, floating_ip_address]}
