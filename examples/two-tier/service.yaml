tosca_definitions_version: tosca_simple_yaml_1_3

description: A database and an application on a machine each. Their scripts only write files, so any host can run them.

dsl_definitions:
  ssh: &ssh
    - "ssh.user > { get_input: ssh_user }"
    - "ssh.key > { get_input: ssh_key }"
    - "ssh.address > { get_input: ssh_address }"
    - "ssh.port > { get_input: ssh_port }"

interface_types:
  example.Standard:
    derived_from: tosca.interfaces.node.lifecycle.Standard
    inputs:
      log_level: {type: string, default: warning}
      folder: {type: string}

node_types:
  example.Service:
    derived_from: tosca.nodes.SoftwareComponent
    interfaces:
      Standard:
        type: example.Standard
        inputs:
          folder: {type: string, default: {get_input: folder}}

  example.Database:
    derived_from: example.Service
    properties:
      port: {type: integer, default: 5432}
    attributes:
      url: {type: string}

  example.Application:
    derived_from: example.Service
    interfaces:
      Standard:
        operations:
          configure:
            inputs:
              workers: {type: integer, default: 2}

topology_template:
  inputs:
    ssh_user: {type: string, default: ubuntu}
    ssh_key: {type: string, description: The private half of the key pair that the profile names.}
    ssh_address: {type: string, default: "", description: Leave it empty to use each machine's own.}
    ssh_port: {type: integer, default: 22}
    folder: {type: string, default: /tmp/two-tier}

  node_templates:
    database_host: &host
      type: Compute
      capabilities:
        host:
          properties: {num_cpus: 2, mem_size: 2 GB}
        os:
          properties: {type: linux, distribution: ubuntu, version: "24.04"}

    application_host: *host

    database:
      type: example.Database
      requirements:
        - host: database_host
      interfaces:
        Standard:
          operations:
            create:
              implementation: {primary: scripts/create-database.sh, dependencies: *ssh}
              inputs:
                address: {get_attribute: [HOST, private_address]}
            delete:
              implementation: {primary: scripts/remove.sh, dependencies: *ssh}

    application:
      type: example.Application
      requirements:
        - host: application_host
        - dependency: database
      interfaces:
        Standard:
          operations:
            configure:
              implementation: {primary: scripts/configure-application.sh, dependencies: *ssh}
              inputs:
                database_url: {get_attribute: [database, url]}
            delete:
              implementation: {primary: scripts/remove.sh, dependencies: *ssh}

  outputs:
    database_url:
      value: {get_attribute: [database, url]}
    configuration:
      value: {get_operation_output: [application, Standard, configure, CONFIGURATION]}
