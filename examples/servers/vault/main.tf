resource "vault_policy_acl" "reader" {
  name   = "reader"
  policy = "path \"secret/*\" { capabilities = [\"read\"] }"
}

# Vault answers with 3600 for "1h".
resource "vault_approle_role" "deploy" {
  role_name      = "deploy"
  token_ttl      = "1h"
  token_num_uses = 5
  token_policies = [vault_policy_acl.reader.name]
}

resource "vault_userpass_user" "ann" {
  username            = "ann"
  token_ttl           = "1h"
  token_policies      = [vault_policy_acl.reader.name]
  password_wo         = "first-password-1"
  password_wo_version = 1
}

resource "vault_identity_entity" "ann" {
  name     = "ann"
  policies = ["writer", "reader"]
  metadata = { team = "web" }
}

resource "vault_identity_group" "web" {
  name              = "web"
  policies          = [vault_policy_acl.reader.name]
  member_entity_ids = [vault_identity_entity.ann.id]
}

resource "vault_mount" "notes" {
  path        = "notes"
  type        = "kv"
  description = "Shared notes"
}
