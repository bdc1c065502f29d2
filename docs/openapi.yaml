openapi: 3.1.0
info:
  title: Hearth
  version: '1.0'
  description: OpenStack Heat's v1 API, with Hearth's additions. api.md explains it.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security:
  - {token: [reader]}
paths:
  /:
    get:
      operationId: listVersions
      summary: List the API's versions
      security: []
      responses:
        '300':
          description: Versions
          content:
            application/json:
              schema:
                type: object
                required: [versions]
                properties: {versions: {type: array, items: {type: object}}}
        default: {$ref: '#/components/responses/Error'}
  /console:
    get:
      operationId: showConsole
      summary: Get the console's page
      security: []
      responses:
        '200': {description: OK, content: {text/html: {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Error'}
  /console/{file}:
    parameters: [{$ref: '#/components/parameters/file'}]
    get:
      operationId: showConsoleFile
      summary: Get the console's script, style sheet or icon
      security: []
      responses:
        '200': {description: OK, content: {'*/*': {schema: {type: string}}}}
        default: {$ref: '#/components/responses/Error'}
  /v3:
    get:
      operationId: showIdentityVersion
      summary: Describe the Keystone API
      security: []
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: object, required: [version], properties: {version: {type: object}}}
        default: {$ref: '#/components/responses/Error'}
  /v3/auth/tokens:
    post:
      operationId: signIn
      summary: Get a Keystone catalog for a Hearth token
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [auth]
              properties:
                auth:
                  type: object
                  required: [identity]
                  properties:
                    identity:
                      type: object
                      description: The token, as token.id, application_credential.secret or password.user.password
                    scope: {type: object}
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                type: object
                required: [token]
                properties:
                  token:
                    type: object
                    required: [expires_at, project, user, catalog]
                    properties:
                      expires_at: {type: string, format: date-time}
                      project: {type: object}
                      user: {type: object}
                      catalog: {type: array, items: {type: object}}
          headers: {X-Subject-Token: {schema: {type: string}}}
        default: {$ref: '#/components/responses/Error'}
  /tokens:
    get:
      operationId: listTokens
      summary: List the tokens in force
      security:
        - {aws: []}
        - {token: [operator]}
      parameters:
        - {$ref: '#/components/parameters/project'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [tokens]
                properties: {tokens: {type: array, items: {$ref: '#/components/schemas/Grant'}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: mintToken
      summary: Make a token
      security:
        - {aws: []}
        - {token: [operator]}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [project, role]
              properties:
                project: {type: string}
                role: {type: string, enum: [reader, deployer]}
                ttl_seconds: {type: integer, minimum: 1, default: 43200}
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                allOf:
                  - {$ref: '#/components/schemas/Grant'}
                  - {type: object, required: [token], properties: {token: {type: string}}}
        default: {$ref: '#/components/responses/Error'}
  /tokens/{id}:
    parameters:
      - {$ref: '#/components/parameters/path-id'}
    delete:
      operationId: revokeToken
      summary: Revoke a token
      security:
        - {aws: []}
        - {token: [operator]}
      responses: {'204': {description: Done}, default: {$ref: '#/components/responses/Error'}}
  /guest/signal:
    post:
      operationId: signalWithToken
      summary: Signal the resource whose token is in the header
      security:
        - {token: [guest]}
      requestBody: {$ref: '#/components/requestBodies/Signal'}
      responses:
        '200': {description: Stored, content: {application/json: {schema: {type: 'null'}}}}
        default: {$ref: '#/components/responses/Error'}
  /guest/{token}/signal:
    parameters:
      - {$ref: '#/components/parameters/path-token'}
    post:
      operationId: postSignal
      summary: Signal the resource whose token is in the path
      security:
        - {token: [guest]}
      requestBody: {$ref: '#/components/requestBodies/Signal'}
      responses:
        '200': {description: Stored, content: {application/json: {schema: {type: 'null'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: putSignal
      summary: The same, as cfn-signal sends it
      security:
        - {token: [guest]}
      requestBody: {$ref: '#/components/requestBodies/Signal'}
      responses:
        '200': {description: Stored, content: {application/json: {schema: {type: 'null'}}}}
        default: {$ref: '#/components/responses/Error'}
  /guest/{token}/metadata:
    parameters:
      - {$ref: '#/components/parameters/path-token'}
    get:
      operationId: showGuestMetadata
      summary: Fetch the deployments of the server whose token is in the path
      security:
        - {token: [guest]}
      parameters:
        - {name: instance, in: query, schema: {type: string}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: object, required: [deployments], properties: {deployments: {type: array, items: {type: object}}}}
        default: {$ref: '#/components/responses/Error'}
  /guest/{token}/results/{id}:
    parameters:
      - {$ref: '#/components/parameters/path-token'}
      - {$ref: '#/components/parameters/path-id'}
    post:
      operationId: postResult
      summary: Report on one run of a deployment's config
      security:
        - {token: [guest]}
      requestBody: {$ref: '#/components/requestBodies/Signal'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: 'null'}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: putResult
      summary: The same, for TEMP_URL_SIGNAL
      security:
        - {token: [guest]}
      requestBody: {$ref: '#/components/requestBodies/Signal'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: 'null'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/software_configs:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: listSoftwareConfigs
      summary: List software configs
      parameters:
        - {name: limit, in: query, schema: {type: integer}}
        - {name: marker, in: query, schema: {type: string}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: object, required: [software_configs], properties: {software_configs: {type: array, items: {type: object}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/software_configs/{id}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: showSoftwareConfig
      summary: Show a software config
      security:
        - {token: [deployer]}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: object, required: [software_config], properties: {software_config: {type: object}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/software_deployments:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: listSoftwareDeployments
      summary: List software deployments
      parameters:
        - {name: server_id, in: query, schema: {type: string}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: object, required: [software_deployments], properties: {software_deployments: {type: array, items: {type: object}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/software_deployments/{id}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: showSoftwareDeployment
      summary: Show a software deployment
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: object, required: [software_deployment], properties: {software_deployment: {type: object}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/software_deployments/metadata/{id}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: showServerConfigs
      summary: Show the configs that a server is given
      security:
        - {token: [deployer]}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: object, required: [metadata], properties: {metadata: {type: array, items: {type: object}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/profile:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: showProfile
      summary: Show the project's profile
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Profile'}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: putProfile
      summary: Replace the project's profile
      security:
        - {token: [deployer]}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Profile'}}}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Profile'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/secrets:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: listSecrets
      summary: List the project's secrets, without their values
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [secrets]
                properties: {secrets: {type: array, items: {$ref: '#/components/schemas/Secret'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/secret:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: showSecret
      summary: Show a secret, with its value
      security:
        - {token: [deployer]}
      parameters:
        - {$ref: '#/components/parameters/secret-name'}
      responses: {'200': {$ref: '#/components/responses/Secret'}, default: {$ref: '#/components/responses/Error'}}
    put:
      operationId: putSecret
      summary: Store a secret, in place of any of that name
      security:
        - {token: [deployer]}
      parameters:
        - {$ref: '#/components/parameters/secret-name'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [value], additionalProperties: false, properties: {value: {type: string}}}
      responses: {'200': {$ref: '#/components/responses/Secret'}, default: {$ref: '#/components/responses/Error'}}
    delete:
      operationId: deleteSecret
      summary: Remove a secret
      security:
        - {token: [deployer]}
      parameters:
        - {$ref: '#/components/parameters/secret-name'}
      responses: {'204': {description: Done}, default: {$ref: '#/components/responses/Error'}}
  /v1/{project}/validate:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    post:
      operationId: validate
      summary: Check a template
      parameters:
        - {name: allow_errors, in: query, schema: {type: boolean}}
        - {$ref: '#/components/parameters/show_nested'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Bundle'}}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [Description, Parameters, Environment, resources, diagnostics]
                properties:
                  Description: {type: string}
                  Parameters: {type: object}
                  ParameterGroups: {type: array}
                  NestedParameters: {type: object}
                  Environment: {$ref: '#/components/schemas/Environment'}
                  resources: {type: array, items: {type: string}}
                  diagnostics: {$ref: '#/components/schemas/Diagnostics'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/resource_types:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: listResourceTypes
      summary: List resource types; name is a regular expression
      parameters:
        - {$ref: '#/components/parameters/name'}
        - {$ref: '#/components/parameters/support_status'}
        - {$ref: '#/components/parameters/with_description'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [resource_types]
                properties:
                  resource_types:
                    type: array
                    items:
                      oneOf:
                        - {type: string}
                        - type: object
                          required: [resource_type, description]
                          properties: {resource_type: {type: string}, description: {type: string}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/resource_types/{type}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-type'}
    get:
      operationId: showResourceType
      summary: Show a type's schema
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [resource_type, description, properties, attributes, support_status]
                properties:
                  resource_type: {type: string}
                  description: {type: string}
                  properties: {type: object}
                  attributes: {type: object}
                  support_status: {type: object}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/resource_types/{type}/template:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-type'}
    get:
      operationId: showWrappingTemplate
      summary: Make a template that wraps a type
      parameters:
        - {$ref: '#/components/parameters/template_type'}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/template_versions:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: listTemplateVersions
      summary: List template versions
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [template_versions]
                properties:
                  template_versions:
                    type: array
                    items:
                      type: object
                      required: [version, type, aliases]
                      properties:
                        version: {type: string}
                        type: {type: string}
                        aliases: {type: array, items: {type: string}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/template_versions/{version}/functions:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-version'}
    get:
      operationId: listFunctions
      summary: List a version's functions
      parameters:
        - {$ref: '#/components/parameters/with_condition_func'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [template_functions]
                properties:
                  template_functions:
                    type: array
                    items:
                      type: object
                      required: [functions, description]
                      properties: {functions: {type: string}, description: {type: string}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/build_info:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: showBuildInfo
      summary: Show Hearth's version
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [api, engine]
                properties:
                  api: {type: object, required: [revision], properties: {revision: {type: string}}}
                  engine: {type: object, required: [revision], properties: {revision: {type: string}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/services:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: listServices
      summary: Describe the installation
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [services]
                properties: {services: {type: array, items: {type: object}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: listStacks
      summary: List stacks
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/marker'}
        - {$ref: '#/components/parameters/sort_dir'}
        - {$ref: '#/components/parameters/sort_keys'}
        - {$ref: '#/components/parameters/with_count'}
        - {$ref: '#/components/parameters/show_deleted'}
        - {$ref: '#/components/parameters/show_nested'}
        - {$ref: '#/components/parameters/id'}
        - {$ref: '#/components/parameters/name'}
        - {$ref: '#/components/parameters/status'}
        - {$ref: '#/components/parameters/action'}
        - {$ref: '#/components/parameters/owner_id'}
        - {$ref: '#/components/parameters/tags'}
        - {$ref: '#/components/parameters/tags_any'}
        - {$ref: '#/components/parameters/not_tags'}
        - {$ref: '#/components/parameters/not_tags_any'}
        - {$ref: '#/components/parameters/global_tenant'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [stacks]
                properties:
                  stacks: {type: array, items: {$ref: '#/components/schemas/StackSummary'}}
                  links: {$ref: '#/components/schemas/Links'}
                  count: {type: integer}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createStack
      summary: Create or adopt a stack
      security:
        - {token: [deployer]}
      parameters:
        - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Create'}}}
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                type: object
                required: [stack, diagnostics]
                properties:
                  stack:
                    type: object
                    required: [id, links]
                    properties: {id: {type: string}, links: {$ref: '#/components/schemas/Links'}}
                  diagnostics: {$ref: '#/components/schemas/Diagnostics'}
          headers: {Location: {schema: {type: string}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/detail:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    get:
      operationId: listStacksInDetail
      summary: List stacks with parameters and outputs
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/marker'}
        - {$ref: '#/components/parameters/sort_dir'}
        - {$ref: '#/components/parameters/sort_keys'}
        - {$ref: '#/components/parameters/with_count'}
        - {$ref: '#/components/parameters/show_deleted'}
        - {$ref: '#/components/parameters/show_nested'}
        - {$ref: '#/components/parameters/id'}
        - {$ref: '#/components/parameters/name'}
        - {$ref: '#/components/parameters/status'}
        - {$ref: '#/components/parameters/action'}
        - {$ref: '#/components/parameters/owner_id'}
        - {$ref: '#/components/parameters/tags'}
        - {$ref: '#/components/parameters/tags_any'}
        - {$ref: '#/components/parameters/not_tags'}
        - {$ref: '#/components/parameters/not_tags_any'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [stacks]
                properties:
                  stacks: {type: array, items: {$ref: '#/components/schemas/Stack'}}
                  links: {$ref: '#/components/schemas/Links'}
                  count: {type: integer}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/preview:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
    post:
      operationId: previewCreate
      summary: Plan a create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Create'}}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [stack, diagnostics]
                properties:
                  stack:
                    type: object
                    required: [id, stack_name, parameters, outputs, resources]
                    properties:
                      id: {const: None}
                      stack_name: {type: string}
                      parameters: {type: object, additionalProperties: {type: string}}
                      outputs: {type: array, items: {$ref: '#/components/schemas/Output'}}
                      resources: {type: array, items: {$ref: '#/components/schemas/Change'}}
                  diagnostics: {$ref: '#/components/schemas/Diagnostics'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    get:
      operationId: showStackByLookup
      summary: Redirect to showStack
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: updateStackByLookup
      summary: Redirect to updateStack
      security:
        - {token: [deployer]}
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: patchStackByLookup
      summary: Redirect to patchStack
      security:
        - {token: [deployer]}
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteStackByLookup
      summary: Redirect to deleteStack
      security:
        - {token: [deployer]}
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/preview:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    put:
      operationId: previewUpdateByLookup
      summary: Redirect to previewUpdate
      security:
        - {token: [deployer]}
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: previewPatchByLookup
      summary: Redirect to previewPatch
      security:
        - {token: [deployer]}
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/actions:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    post:
      operationId: actOnStackByLookup
      summary: Redirect to actOnStack
      security:
        - {token: [deployer]}
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/template:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    get:
      operationId: showTemplateByLookup
      summary: Redirect to showTemplate
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/environment:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    get:
      operationId: showEnvironmentByLookup
      summary: Redirect to showEnvironment
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/files:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    get:
      operationId: showFilesByLookup
      summary: Redirect to showFiles
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/outputs:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    get:
      operationId: listOutputsByLookup
      summary: Redirect to listOutputs
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/events:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    get:
      operationId: listEventsByLookup
      summary: Redirect to listEvents
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/resources:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    get:
      operationId: listResourcesByLookup
      summary: Redirect to listResources
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/export:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    get:
      operationId: exportStackByLookup
      summary: Redirect to exportStack
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/abandon:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    delete:
      operationId: abandonStackByLookup
      summary: Redirect to abandonStack
      security:
        - {token: [deployer]}
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/snapshots:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
    get:
      operationId: listSnapshotsByLookup
      summary: Redirect to listSnapshots
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: takeSnapshotByLookup
      summary: Redirect to takeSnapshot
      security:
        - {token: [deployer]}
      responses:
        '302': {$ref: '#/components/responses/Lookup'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: showStack
      summary: Show a stack
      parameters:
        - {$ref: '#/components/parameters/resolve_outputs'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [stack]
                properties: {stack: {$ref: '#/components/schemas/Stack'}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: updateStack
      summary: Update a stack, sending everything
      security:
        - {token: [deployer]}
      parameters:
        - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Update'}}}
      responses:
        '202':
          description: Accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/Accepted'}}}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: patchStack
      summary: Update a stack, sending what changes
      security:
        - {token: [deployer]}
      parameters:
        - {$ref: '#/components/parameters/Idempotency-Key'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Update'}}}
      responses:
        '202':
          description: Accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/Accepted'}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteStack
      summary: Delete a stack, cancelling whatever is running
      security:
        - {token: [deployer]}
      responses: {'204': {description: Done}, default: {$ref: '#/components/responses/Error'}}
  /v1/{project}/stacks/{stack}/{id}/preview:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    put:
      operationId: previewUpdate
      summary: Plan a PUT
      security:
        - {token: [deployer]}
      parameters:
        - {$ref: '#/components/parameters/show_nested'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Update'}}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [resource_changes, diagnostics]
                properties:
                  resource_changes:
                    type: object
                    required: [added, deleted, replaced, unchanged, updated]
                    properties:
                      added: {type: array, items: {$ref: '#/components/schemas/Change'}}
                      deleted: {type: array, items: {$ref: '#/components/schemas/Change'}}
                      replaced: {type: array, items: {$ref: '#/components/schemas/Change'}}
                      unchanged: {type: array, items: {$ref: '#/components/schemas/Change'}}
                      updated: {type: array, items: {$ref: '#/components/schemas/Change'}}
                  diagnostics: {$ref: '#/components/schemas/Diagnostics'}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: previewPatch
      summary: Plan a PATCH
      security:
        - {token: [deployer]}
      parameters:
        - {$ref: '#/components/parameters/show_nested'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Update'}}}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [resource_changes, diagnostics]
                properties:
                  resource_changes:
                    type: object
                    required: [added, deleted, replaced, unchanged, updated]
                    properties:
                      added: {type: array, items: {$ref: '#/components/schemas/Change'}}
                      deleted: {type: array, items: {$ref: '#/components/schemas/Change'}}
                      replaced: {type: array, items: {$ref: '#/components/schemas/Change'}}
                      unchanged: {type: array, items: {$ref: '#/components/schemas/Change'}}
                      updated: {type: array, items: {$ref: '#/components/schemas/Change'}}
                  diagnostics: {$ref: '#/components/schemas/Diagnostics'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/actions:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    post:
      operationId: actOnStack
      summary: Suspend, resume, check or cancel
      security:
        - {token: [deployer]}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              minProperties: 1
              maxProperties: 1
              propertyNames: {enum: [suspend, resume, check, cancel_update, cancel_without_rollback]}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: 'null'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/template:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: showTemplate
      summary: Show the template
      security:
        - {token: [deployer]}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/environment:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: showEnvironment
      summary: Show the merged environment
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Environment'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/files:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: showFiles
      summary: Show the files
      security:
        - {token: [deployer]}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: object}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/outputs:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: listOutputs
      summary: List outputs
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [outputs]
                properties: {outputs: {type: array, items: {$ref: '#/components/schemas/Output'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/events:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: listEvents
      summary: List events
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/marker'}
        - {$ref: '#/components/parameters/sort_dir'}
        - {$ref: '#/components/parameters/sort_keys'}
        - {$ref: '#/components/parameters/nested_depth'}
        - {$ref: '#/components/parameters/resource_name'}
        - {$ref: '#/components/parameters/resource_type'}
        - {$ref: '#/components/parameters/resource_status'}
        - {$ref: '#/components/parameters/resource_action'}
        - {$ref: '#/components/parameters/precise_times'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [events]
                properties:
                  events: {type: array, items: {$ref: '#/components/schemas/Event'}}
                  links: {$ref: '#/components/schemas/Links'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/resources:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: listResources
      summary: List resources
      parameters:
        - {$ref: '#/components/parameters/nested_depth'}
        - {$ref: '#/components/parameters/with_detail'}
        - {$ref: '#/components/parameters/name'}
        - {$ref: '#/components/parameters/type'}
        - {$ref: '#/components/parameters/status'}
        - {$ref: '#/components/parameters/action'}
        - {$ref: '#/components/parameters/physical_resource_id'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [resources]
                properties: {resources: {type: array, items: {$ref: '#/components/schemas/Resource'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/export:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: exportStack
      summary: Export a stack, secrets included
      security:
        - {token: [deployer]}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Export'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/abandon:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    delete:
      operationId: abandonStack
      summary: Remove a stack and leave its resources
      security:
        - {token: [deployer]}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Export'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/snapshots:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
    get:
      operationId: listSnapshots
      summary: List snapshots
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [snapshots]
                properties: {snapshots: {type: array, items: {$ref: '#/components/schemas/Snapshot'}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: takeSnapshot
      summary: Take a snapshot
      security:
        - {token: [deployer]}
      requestBody:
        content:
          application/json: {schema: {type: object, properties: {name: {type: [string, 'null']}}}}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Snapshot'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/outputs/{output}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
      - {$ref: '#/components/parameters/path-output'}
    get:
      operationId: showOutput
      summary: Show an output
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [output]
                properties: {output: {$ref: '#/components/schemas/Output'}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/snapshots/{snapshot}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
      - {$ref: '#/components/parameters/path-snapshot'}
    get:
      operationId: showSnapshot
      summary: Show a snapshot
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [snapshot]
                properties: {snapshot: {$ref: '#/components/schemas/Snapshot'}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteSnapshot
      summary: Delete a snapshot
      security:
        - {token: [deployer]}
      responses: {'204': {description: Done}, default: {$ref: '#/components/responses/Error'}}
  /v1/{project}/stacks/{stack}/{id}/snapshots/{snapshot}/restore:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
      - {$ref: '#/components/parameters/path-snapshot'}
    post:
      operationId: restoreSnapshot
      summary: Restore a snapshot
      security:
        - {token: [deployer]}
      responses:
        '202':
          description: Accepted
          content: {application/json: {schema: {$ref: '#/components/schemas/Accepted'}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/resources/{resource}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
      - {$ref: '#/components/parameters/path-resource'}
    get:
      operationId: showResource
      summary: Show a resource
      parameters:
        - {$ref: '#/components/parameters/with_attr'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [resource]
                properties: {resource: {$ref: '#/components/schemas/Resource'}}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: markResource
      summary: Mark a resource unhealthy, or healthy again
      security:
        - {token: [deployer]}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [mark_unhealthy]
              properties: {mark_unhealthy: {type: boolean}, resource_status_reason: {type: [string, 'null']}}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: 'null'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/resources/{resource}/signal:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
      - {$ref: '#/components/parameters/path-resource'}
    post:
      operationId: signalResource
      summary: Signal a resource, or clear its hook with unset_hook
      security:
        - {token: [deployer]}
      requestBody: {$ref: '#/components/requestBodies/Signal'}
      responses:
        '200': {description: OK, content: {application/json: {schema: {type: 'null'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/resources/{resource}/metadata:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
      - {$ref: '#/components/parameters/path-resource'}
    get:
      operationId: showMetadata
      summary: Show a resource's metadata
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema: {type: object, required: [metadata], properties: {metadata: {type: object}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/resources/{resource}/events:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
      - {$ref: '#/components/parameters/path-resource'}
    get:
      operationId: listResourceEvents
      summary: List a resource's events
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {$ref: '#/components/parameters/marker'}
        - {$ref: '#/components/parameters/sort_dir'}
        - {$ref: '#/components/parameters/sort_keys'}
        - {$ref: '#/components/parameters/nested_depth'}
        - {$ref: '#/components/parameters/resource_name'}
        - {$ref: '#/components/parameters/resource_type'}
        - {$ref: '#/components/parameters/resource_status'}
        - {$ref: '#/components/parameters/resource_action'}
        - {$ref: '#/components/parameters/precise_times'}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [events]
                properties:
                  events: {type: array, items: {$ref: '#/components/schemas/Event'}}
                  links: {$ref: '#/components/schemas/Links'}
        default: {$ref: '#/components/responses/Error'}
  /v1/{project}/stacks/{stack}/{id}/resources/{resource}/events/{event}:
    parameters:
      - {$ref: '#/components/parameters/path-project'}
      - {$ref: '#/components/parameters/path-stack'}
      - {$ref: '#/components/parameters/path-id'}
      - {$ref: '#/components/parameters/path-resource'}
      - {$ref: '#/components/parameters/path-event'}
    get:
      operationId: showEvent
      summary: Show an event
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [event]
                properties: {event: {$ref: '#/components/schemas/Event'}}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    token:
      type: apiKey
      in: header
      name: X-Auth-Token
      description: >-
        A deployer may do all that a reader may. The operator's token is HEARTH_TOKEN of hearth serve. A guest's is good
        for one resource, and needs no header where the path holds it.
    aws:
      type: apiKey
      in: header
      name: Authorization
      description: AWS Signature Version 4, for the service execute-api.
  parameters:
    precise_times: {name: precise_times, in: query, description: Give times in milliseconds, schema: {type: boolean}}
    file: {name: file, in: path, required: true, schema: {type: string}}
    project: {name: project, in: query, schema: {type: string}}
    path-id: {name: id, in: path, required: true, schema: {type: string}}
    path-token: {name: token, in: path, required: true, schema: {type: string}}
    path-project: {name: project, in: path, required: true, schema: {type: string}}
    show_nested: {name: show_nested, in: query, schema: {type: boolean}}
    name: {name: name, in: query, schema: {type: string}}
    secret-name: {name: name, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 255}}
    support_status: {name: support_status, in: query, schema: {type: string}}
    with_description: {name: with_description, in: query, schema: {type: boolean}}
    path-type: {name: type, in: path, required: true, schema: {type: string}}
    template_type:
      name: template_type
      in: query
      schema: {type: string, enum: [hot, cfn], default: cfn}
    path-version: {name: version, in: path, required: true, schema: {type: string}}
    with_condition_func: {name: with_condition_func, in: query, schema: {type: boolean}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 0}}
    marker: {name: marker, in: query, schema: {type: string, description: The last id seen}}
    sort_dir: {name: sort_dir, in: query, schema: {type: string, enum: [asc, desc]}}
    sort_keys: {name: sort_keys, in: query, schema: {type: string}}
    with_count: {name: with_count, in: query, schema: {type: boolean}}
    show_deleted: {name: show_deleted, in: query, schema: {type: boolean}}
    id: {name: id, in: query, schema: {type: string}}
    status: {name: status, in: query, schema: {type: string}}
    action: {name: action, in: query, schema: {type: string}}
    owner_id: {name: owner_id, in: query, schema: {type: string}}
    tags: {name: tags, in: query, schema: {type: string}}
    tags_any: {name: tags_any, in: query, schema: {type: string}}
    not_tags: {name: not_tags, in: query, schema: {type: string}}
    not_tags_any: {name: not_tags_any, in: query, schema: {type: string}}
    global_tenant: {name: global_tenant, in: query, schema: {type: boolean}}
    Idempotency-Key: {name: Idempotency-Key, in: header, schema: {type: string}}
    path-stack: {name: stack, in: path, required: true, schema: {type: string}}
    resolve_outputs: {name: resolve_outputs, in: query, schema: {type: boolean}}
    nested_depth: {name: nested_depth, in: query, schema: {type: integer, minimum: 0}}
    resource_name: {name: resource_name, in: query, schema: {type: string}}
    resource_type: {name: resource_type, in: query, schema: {type: string}}
    resource_status: {name: resource_status, in: query, schema: {type: string}}
    resource_action: {name: resource_action, in: query, schema: {type: string}}
    with_detail: {name: with_detail, in: query, schema: {type: boolean}}
    type: {name: type, in: query, schema: {type: string}}
    physical_resource_id: {name: physical_resource_id, in: query, schema: {type: string}}
    path-output: {name: output, in: path, required: true, schema: {type: string}}
    path-snapshot: {name: snapshot, in: path, required: true, schema: {type: string}}
    path-resource: {name: resource, in: path, required: true, schema: {type: string}}
    with_attr: {name: with_attr, in: query, schema: {type: string}}
    path-event: {name: event, in: path, required: true, schema: {type: string}}
  requestBodies:
    Signal:
      description: JSON, whatever the content type. Its fields depend on the type of the resource.
      content: {'*/*': {schema: {type: object}}}
  responses:
    Error:
      description: The request failed
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
    Secret:
      description: OK
      content:
        application/json:
          schema: {type: object, required: [secret], properties: {secret: {$ref: '#/components/schemas/Secret'}}}
    Lookup:
      description: Repeat the request at the address that has both the stack's name and its id
      headers: {Location: {schema: {type: string}}}
  schemas:
    Error:
      type: object
      required: [code, title, explanation]
      properties:
        code: {type: integer}
        title: {type: string}
        explanation: {type: string}
        error:
          type: object
          required: [type, message, traceback]
          properties:
            type: {type: string}
            message: {type: string}
            traceback: {type: 'null'}
            diagnostics: {$ref: '#/components/schemas/Diagnostics'}
    Diagnostics:
      type: array
      items:
        type: object
        required: [severity, code, message]
        properties:
          severity: {type: string, enum: [error, unsupported, warning]}
          code: {type: string}
          message: {type: string}
          file: {type: string}
          line: {type: integer}
          column: {type: integer}
    Links:
      type: array
      items:
        type: object
        required: [href, rel]
        properties: {href: {type: string}, rel: {type: string}}
    Grant:
      type: object
      required: [id, project, role, expires_at]
      properties:
        id: {type: string, description: 'The token''s SHA-256, in hex'}
        project: {type: string}
        role: {type: string, enum: [reader, deployer]}
        expires_at: {type: string, format: date-time}
    Secret:
      type: object
      required: [name, updated_at, made_by_stack]
      properties:
        name: {type: string}
        updated_at: {type: string, format: date-time}
        made_by_stack: {type: boolean, description: It is removed with the node that made it}
        value: {type: string, description: Only from showSecret}
    Profile:
      type: object
      properties:
        images: {type: object, additionalProperties: {type: string}}
        flavors: {type: object, additionalProperties: {type: string}}
        networks: {type: object, additionalProperties: {type: string}}
        subnets: {type: object, additionalProperties: {type: string}}
        external_networks: {type: array, items: {type: string}}
        security_groups: {type: object, additionalProperties: {type: string}}
        zones: {type: object, additionalProperties: {type: string}}
        regions: {type: object, additionalProperties: {type: string}}
        servers: {type: object, additionalProperties: {type: string}}
        volumes: {type: object, additionalProperties: {type: string}}
        snapshots: {type: object, additionalProperties: {type: string}}
        volume_types: {type: object, additionalProperties: {type: string}}
        vpc: {type: string}
        key_name: {type: string}
        allow_imdsv1: {type: boolean}
    Bundle:
      type: object
      properties:
        template: {type: [string, object, 'null'], description: 'Required, except in a PATCH or an adoption'}
        template_name: {type: [string, 'null'], description: What diagnostics call the template}
        files: {type: [object, 'null'], additionalProperties: {type: [string, object]}}
        environment:
          type: [string, object, 'null']
          description: Replaced by environment_files, if there are any
        environment_files:
          type: [array, 'null']
          description: Keys of files, merged in order
          items: {type: string}
        parameters: {type: [object, 'null']}
    Operation:
      allOf:
        - {$ref: '#/components/schemas/Bundle'}
        - type: object
          properties:
            tags:
              type: [string, array, 'null']
              items: {type: string}
              description: A list, or "a,b"
            timeout_mins: {type: [integer, string, 'null']}
            disable_rollback: {type: [boolean, string, 'null']}
    Create:
      allOf:
        - {$ref: '#/components/schemas/Operation'}
        - type: object
          required: [stack_name]
          properties:
            stack_name: {type: string, pattern: '^[a-zA-Z][\w.-]{0,254}$'}
            adopt_stack_data: {type: [string, object, 'null'], description: The document that abandon gave}
    Update:
      allOf:
        - {$ref: '#/components/schemas/Operation'}
        - type: object
          properties:
            clear_parameters:
              type: [array, 'null']
              description: In a PATCH, values to forget
              items: {type: string}
            destroy_data:
              type: [boolean, 'null']
              description: If false, an update that would destroy data is refused
    Accepted:
      type: object
      required: [code, title]
      properties:
        code: {type: integer}
        title: {type: string}
        diagnostics: {$ref: '#/components/schemas/Diagnostics'}
    StackSummary:
      type: object
      required: [id, links, stack_name, description, stack_status, stack_status_reason, creation_time, updated_time, deletion_time, stack_owner,
        parent, stack_user_project_id, tags]
      properties:
        id: {type: string}
        links: {$ref: '#/components/schemas/Links'}
        stack_name: {type: string}
        description: {type: string}
        stack_status: {type: string}
        stack_status_reason: {type: string}
        creation_time: {type: string, format: date-time}
        updated_time: {type: [string, 'null'], format: date-time}
        deletion_time: {type: [string, 'null'], format: date-time}
        stack_owner: {type: 'null'}
        parent: {type: [string, 'null']}
        stack_user_project_id: {type: string}
        tags: {type: [array, 'null'], items: {type: string}}
        project: {type: string}
    Stack:
      allOf:
        - {$ref: '#/components/schemas/StackSummary'}
        - type: object
          required: [parameters, template_description, disable_rollback, timeout_mins, capabilities, notification_topics]
          properties:
            parameters: {type: object, additionalProperties: {type: string}}
            outputs: {type: array, items: {$ref: '#/components/schemas/Output'}}
            template_description: {type: string}
            disable_rollback: {type: boolean}
            timeout_mins: {type: [integer, 'null']}
            capabilities: {type: array}
            notification_topics: {type: array}
    Output:
      type: object
      required: [output_key, description]
      properties:
        output_key: {type: string}
        description: {type: string}
        output_value: {description: Left out of a listing}
        output_error: {type: string}
    Resource:
      type: object
      required: [resource_name, logical_resource_id, physical_resource_id, resource_type, resource_status, resource_status_reason, creation_time,
        updated_time, required_by, links]
      properties:
        resource_name: {type: string}
        logical_resource_id: {type: string}
        physical_resource_id: {type: string}
        resource_type: {type: string}
        resource_status: {type: string}
        resource_status_reason: {type: string}
        creation_time: {type: string, format: date-time}
        updated_time: {type: string, format: date-time}
        required_by: {type: array, items: {type: string}}
        parent_resource: {type: string}
        links: {$ref: '#/components/schemas/Links'}
        description: {type: string}
        attributes: {type: object}
        properties: {type: object}
    Event:
      type: object
      required: [id, event_time, resource_name, logical_resource_id, physical_resource_id, resource_status, resource_status_reason, links]
      properties:
        id: {type: string}
        event_time: {type: string, format: date-time}
        resource_name: {type: string}
        logical_resource_id: {type: string}
        physical_resource_id: {type: [string, 'null']}
        resource_status: {type: string}
        resource_status_reason: {type: string}
        links: {$ref: '#/components/schemas/Links'}
        resource_type: {type: string}
        resource_properties: {type: object}
    Identity:
      type: object
      required: [tenant, stack_name, stack_id, path]
      properties:
        tenant: {type: string}
        stack_name: {type: string}
        stack_id: {type: string}
        path: {type: string}
    Change:
      type: object
      required: [resource_name, resource_type, resource_action, resource_status, physical_resource_id, resource_identity, stack_identity, stack_name,
        properties, metadata, attributes, path, changes, data_lost, notes, undecided]
      properties:
        resource_name: {type: string}
        resource_type: {type: string}
        resource_action: {type: string}
        resource_status: {type: string}
        physical_resource_id: {type: string}
        resource_identity: {$ref: '#/components/schemas/Identity'}
        stack_identity: {$ref: '#/components/schemas/Identity'}
        stack_name: {type: string}
        parent_resource: {type: string}
        properties: {type: object}
        metadata: {type: object}
        attributes: {type: object}
        path:
          type: array
          description: Resource names, from the root stack down
          items: {type: string}
        changes:
          type: array
          items:
            type: object
            required: [property, before, after, known_later, forces_replacement]
            properties:
              property: {type: string}
              before: {description: Null if it was not set}
              after: {description: Null if it will not be set}
              known_later: {type: boolean}
              forces_replacement: {type: boolean}
        data_lost: {type: array, items: {type: string}}
        notes: {type: array, items: {type: string}}
        undecided: {type: boolean, description: What happens depends on a value that is known only later}
    Snapshot:
      type: object
      required: [id, name, status, status_reason, data, creation_time]
      properties:
        id: {type: string}
        name: {type: [string, 'null']}
        status: {type: string}
        status_reason: {type: string}
        data: {type: [object, 'null']}
        creation_time: {type: string, format: date-time}
    Environment:
      type: object
      required: [parameters, parameter_defaults, resource_registry, event_sinks, encrypted_param_names]
      properties:
        parameters: {type: object}
        parameter_defaults: {type: object}
        resource_registry: {type: object}
        event_sinks: {type: array}
        encrypted_param_names: {type: array}
    Export:
      type: object
      required: [id, name, action, status, project_id, tags, template, environment, files, resources]
      properties:
        id: {type: string}
        name: {type: string}
        action: {type: string}
        status: {type: string}
        project_id: {type: string}
        tags: {type: array, items: {type: string}}
        template: {type: [object, 'null']}
        environment: {$ref: '#/components/schemas/Environment'}
        files: {type: object}
        resources: {type: object}
