tfgen: 1
openapi: spec.json
resources:
  team:
    attributes:
      # These move into `units_map`.
      permission: {synonyms: {read: none, write: none}}
