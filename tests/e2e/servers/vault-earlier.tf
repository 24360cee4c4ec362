# Written for HashiCorp's provider. The test replaces each `one` and 600 to update them.

resource "vault_policy" "it" {
  name   = "reader"
  policy = "path \"one/*\" { capabilities = [\"read\"] }"
}

resource "vault_password_policy" "it" {
  name   = "letters"
  policy = "length = 20\nrule \"charset\" { charset = \"one\" }"
}

resource "vault_mount" "it" {
  path        = "team/notes"
  type        = "kv"
  description = "one"
  options     = { version = "2" }
}

resource "vault_auth_backend" "it" {
  type        = "userpass"
  path        = "people"
  description = "one"
}

resource "vault_approle_auth_backend_role" "it" {
  backend        = "approle"
  role_name      = "deploy"
  token_policies = ["one", "a"]
  token_ttl      = 600
}

resource "vault_token_auth_backend_role" "it" {
  role_name        = "ci"
  allowed_policies = [vault_policy.it.name]
  token_period     = 600
}

resource "vault_identity_entity" "it" {
  name     = "ann"
  policies = ["one", "a"]
  metadata = { team = "web" } # removed
}

resource "vault_identity_entity_alias" "it" {
  name           = "one"
  mount_accessor = vault_auth_backend.it.accessor
  canonical_id   = vault_identity_entity.it.id
}

resource "vault_identity_group" "it" {
  name              = "web"
  policies          = ["one"]
  member_entity_ids = [vault_identity_entity.it.id]
}

resource "vault_identity_oidc_key" "it" {
  name               = "signing"
  allowed_client_ids = ["*"]
}

resource "vault_identity_oidc_role" "it" {
  name = "worker"
  key  = vault_identity_oidc_key.it.name
  ttl  = 600
}

resource "vault_identity_oidc_scope" "it" {
  name        = "groups"
  description = "one"
}

resource "vault_identity_oidc_assignment" "it" {
  name       = "staff"
  entity_ids = [vault_identity_entity.it.id]
}

resource "vault_identity_oidc_client" "it" {
  name             = "wiki"
  key              = vault_identity_oidc_key.it.name
  redirect_uris    = ["http://127.0.0.1/one"]
  assignments      = [vault_identity_oidc_assignment.it.name]
  id_token_ttl     = 600
  access_token_ttl = 900
}

resource "vault_identity_mfa_totp" "it" {
  issuer = "one"
}

resource "vault_identity_mfa_login_enforcement" "it" {
  name               = "staff"
  mfa_method_ids     = [vault_identity_mfa_totp.it.method_id]
  identity_group_ids = [vault_identity_group.it.id]
}

resource "vault_quota_rate_limit" "it" {
  name = "secrets"
  path = "secret/"
  rate = 600
}

resource "vault_audit_request_header" "it" {
  name = "X-Trace"
  hmac = true
}

output "ids" {
  value = [vault_approle_auth_backend_role.it.id, vault_identity_entity.it.id, vault_mount.it.accessor]
}
