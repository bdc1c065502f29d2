# hearth deploy network network.yaml
# hearth deploy site blueprint.yaml
tosca_definitions_version: cloudify_dsl_1_4

description: A web server with a new SSH key, configured by cloud-init, on a port that a HOT stack provides.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-utilities-plugin
  - plugin:cloudify-aws-plugin

inputs:
  network_stack:
    description: The stack that was deployed from network.yaml.
    default: network
  image:
    description: An AMI, or a name from the project's profile.
    default: ubuntu-24.04
  greeting:
    description: The heading of the home page.
    default: Hello from Hearth

node_templates:
  network:
    type: cloudify.nodes.DeploymentProxy
    properties:
      resource_config:
        blueprint:
          external_resource: true
        deployment:
          id: {get_input: network_stack}
          external_resource: true

  key:
    type: cloudify.nodes.keys.RSAKey
    properties:
      resource_config:
        openssh_format: true

  boot:
    type: cloudify.nodes.CloudInit.CloudConfig
    properties:
      resource_config:
        users:
          - name: deploy
            shell: /bin/bash
            ssh_authorized_keys:
              - {get_attribute: [key, public_key_export]}
        packages: [nginx]
        write_files:
          - path: /var/www/html/index.html
            content:
              resource_type: file_resource
              resource_name: index.html.j2
              template_variables:
                greeting: {get_input: greeting}
    relationships:
      - {type: cloudify.relationships.depends_on, target: key}

  server:
    type: cloudify.nodes.aws.ec2.Instances
    properties:
      resource_config:
        ImageId: {get_input: image}
        InstanceType: t3.small
        kwargs:
          UserData: {get_attribute: [boot, cloud_config]}
          NetworkInterfaces:
            - DeviceIndex: 0
              NetworkInterfaceId: {get_attribute: [network, deployment, outputs, interface]}
    relationships:
      - {type: cloudify.relationships.depends_on, target: network}
      - {type: cloudify.relationships.depends_on, target: boot}

outputs:
  url:
    description: The home page.
    value: {concat: ["http://", {get_attribute: [network, deployment, outputs, address]}, /]}
  private_key_secret:
    description: The secret that holds the key of the user "deploy".
    value: {concat: [{get_attribute: [key, secret_key_name]}, _private]}
  instance_id:
    description: The EC2 instance.
    value: {get_attribute: [server, aws_resource_id]}
