provider "powerdns" {
  server_id = "localhost"
}

resource "powerdns_zone" "example" {
  name        = "Example.test."
  kind        = "Native"
  account     = "web"
  nameservers = ["ns1.example.test."]
}

resource "powerdns_zone_metadata" "transfers" {
  zone_id  = powerdns_zone.example.id
  kind     = "ALLOW-AXFR-FROM"
  metadata = ["192.0.2.1"]
}

resource "powerdns_zone_cryptokey" "signing" {
  zone_id   = powerdns_zone.example.id
  keytype   = "ksk"
  algorithm = "ecdsa256"
  active    = true
}

resource "powerdns_tsigkey" "transfer" {
  name      = "transfer"
  algorithm = "hmac-sha256"
  key       = base64encode("first-key")
}

resource "powerdns_autoprimary" "upstream" {
  ip         = "192.0.2.53"
  nameserver = "ns1.example.test"
  account    = "web"
}
