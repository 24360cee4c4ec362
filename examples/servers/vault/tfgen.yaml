tfgen: 1
openapi: spec.json
resources:
  mount:
    # A mount that was deleted reads as 400.
    read: {gone: [400]}
