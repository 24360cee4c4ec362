powerdns_zone.example:
  path: /servers/localhost/zones/example.test.
  import: localhost/example.test.
  created: {name: example.test., kind: Native, account: web}
  update: account = "shop"
  updated: {account: shop}
  moving: [dnssec]
  spelling: name = "example.test."; nameservers = null
  edit: [PUT /servers/localhost/zones/example.test., {account: edited}]
powerdns_zone_metadata.transfers:
  path: /servers/localhost/zones/example.test./metadata/ALLOW-AXFR-FROM
  import: localhost/example.test./ALLOW-AXFR-FROM
  created: {metadata: [192.0.2.1]}
  update: metadata = ["192.0.2.2", "192.0.2.3"]
  updated: {metadata: [192.0.2.2, 192.0.2.3]}
  edit: [PUT /servers/localhost/zones/example.test./metadata/ALLOW-AXFR-FROM, {metadata: [192.0.2.2]}]
powerdns_zone_cryptokey.signing:
  path: /servers/localhost/zones/example.test./cryptokeys/{id}
  import: localhost/example.test./{id}
  created: {active: true, algorithm: ECDSAP256SHA256}
  update: published = false
  updated: {published: false}
  spelling: keytype = "csk"; algorithm = "ECDSAP256SHA256"
  edit: ["PUT /servers/localhost/zones/example.test./cryptokeys/{id}", {active: false, published: false}]
powerdns_tsigkey.transfer:
  path: /servers/localhost/tsigkeys/{id}
  import: localhost/{id}
  created: {name: transfer, algorithm: hmac-sha256, key: Zmlyc3Qta2V5}
  # A new name changes the id, and must keep the key.
  update: name = "zone-transfer"
  updated: {name: zone-transfer, id: zone-transfer.}
  spelling: key = null
  edit: ["PUT /servers/localhost/tsigkeys/{id}", {key: ZWRpdGVk}]
powerdns_autoprimary.upstream:
  path: /servers/localhost/autoprimaries
  delete: /servers/localhost/autoprimaries/192.0.2.53/ns1.example.test
  import: localhost/192.0.2.53/ns1.example.test
  created: [{account: web, ip: 192.0.2.53, nameserver: ns1.example.test}]
  gone: []
