# yaml-language-server: $schema=../../docs/tfgen.schema.json
#
# A provider for an API that has no OpenAPI description. Try it with
#   tfgen dev examples/widgets/tfgen.yaml -- terraform plan
tfgen: 1
provider:
  name: acme
  description: Manages Acme's widgets.
  endpoint: http://127.0.0.1:8080
resources:
  widget:
    description: A widget in one region.
    create: POST /widgets
    read: GET /widgets/{id}
    update: PATCH /widgets/{id}
    delete: DELETE /widgets/{id}
    list: {call: GET /widgets, items: ""}
    identity: [id]
    attributes:
      id: {type: integer, computed: true}
      name: {type: string, required: true, field: displayName, example: left}
      region: {type: string, required: true, replace: true, values: [eu, us]}
      tags: {type: set(string)}
      password: {type: string, write_only: true, unreturned: true}
data_sources:
  widgets:
    description: Every widget.
    read: {call: GET /widgets, items: ""}
    results: widgets
    attributes:
      widgets:
        type: list(object)
        computed: true
        attributes:
          id: {type: integer}
          name: {type: string, field: displayName}
ephemeral_resources:
  token:
    description: A token that is revoked when the run ends.
    open: POST /tokens
    close: DELETE /tokens/{id}
    attributes:
      scope: {type: string, required: true, example: read}
      id: {type: integer, computed: true, sensitive: true}
