variable "password" {
  type      = string
  ephemeral = true
  default   = "tfgen-test-password"
}

ephemeral "vault_userpass_login" "admin" {
  username = "tfadmin"
  password = var.password
}

# The token reaches the server, and neither the plan nor the state.
resource "vault_secret_data" "session" {
  path            = "session"
  data_wo         = { token = ephemeral.vault_userpass_login.admin.result.auth.client_token }
  data_wo_version = 1
}
