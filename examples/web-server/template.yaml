heat_template_version: 2018-08-31

description: A web server on its own network, reached through a floating IP.

parameters:
  image:
    type: string
    default: ubuntu-24.04
  flavor:
    type: string
    default: m1.small
  public_network:
    type: string
    description: The external network that the floating IP comes from.
    default: public
  greeting:
    type: string
    description: The heading of the home page.
    default: Hello from Hearth
    constraints:
      - allowed_pattern: "[A-Za-z0-9 ,.!?-]+"
        description: The greeting may hold letters, digits, spaces and simple punctuation.

resources:
  network:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 10.20.1.0/24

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
      description: HTTP from anywhere
      rules:
        - protocol: tcp
          port_range_min: 80
          port_range_max: 80
          remote_ip_prefix: 0.0.0.0/0

  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}
      security_groups:
        - {get_resource: security_group}

  floating_ip:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: public_network}
      port_id: {get_resource: port}

  server:
    type: OS::Nova::Server
    # The boot script downloads packages, so the way out must be there first.
    depends_on: floating_ip
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - port: {get_resource: port}
      user_data_format: RAW
      user_data:
        str_replace:
          template: {get_file: install-nginx.sh}
          params:
            __GREETING__: {get_param: greeting}

outputs:
  url:
    description: The home page.
    value:
      list_join: ["", ["http://", {get_attr: [floating_ip, floating_ip_address]}, "/"]]
  private_ip:
    description: The server's address on its own network.
    value: {get_attr: [port, fixed_ips, 0, ip_address]}
  instance_id:
    description: The EC2 instance.
    value: {get_resource: server}
