# hearth deploy base template.yaml -P key_name=my_key -P network_name=private-net
heat_template_version: 2018-08-31

description: The key pair and routed network that many templates expect to find. Other stacks can use them by name.

parameters:
  key_name:
    type: string
    default: my_key
  public_key:
    type: string
    description: An RSA or Ed25519 key in OpenSSH's format. Without one, a pair is made and its private half thrown away.
    default: ""
  network_name:
    type: string
    default: private
  subnet_name:
    type: string
    default: private-subnet
  cidr:
    type: string
    default: 10.0.0.0/24

resources:
  key_pair:
    type: OS::Nova::KeyPair
    properties:
      name: {get_param: key_name}
      public_key: {get_param: public_key}

  network:
    type: OS::Neutron::Net
    properties:
      name: {get_param: network_name}

  subnet:
    type: OS::Neutron::Subnet
    properties:
      name: {get_param: subnet_name}
      network: {get_resource: network}
      cidr: {get_param: cidr}

  router:
    type: OS::Neutron::Router
    properties:
      external_gateway_info:
        network: public

  router_interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: subnet}
