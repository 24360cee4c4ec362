# The values that `tfgen learn` and `tfgen test --endpoint` cannot make up for PowerDNS.
tfgen: 1
openapi: spec.json
provider: {name: powerdns}
tests:
  "*": {create: {server_id: localhost}}
  zone: {create: {name: "${unique}.test.", kind: Native}}
  zone_metadata: {create: {kind: X-TFGEN}}
  tsigkey: {create: {algorithm: hmac-sha256}}
