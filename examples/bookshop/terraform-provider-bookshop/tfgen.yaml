# Corrections to what tfgen infers go here. `tfgen inspect . TYPE --yaml` prints a type to copy from.
tfgen: 1
openapi: spec/openapi.yaml
provider:
  name: bookshop
  settings:
    signing_key: {description: The key that signs each request., sensitive: true}
