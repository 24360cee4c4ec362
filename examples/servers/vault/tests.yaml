# The values that `tfgen learn` and `tfgen test --endpoint` cannot make up for Vault.
tfgen: 1
openapi: spec.json
provider: {name: vault}
tests:
  mount: {create: {type: kv}}
