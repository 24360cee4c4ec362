resource "gitea_organization" "acme" {
  username  = "acme"
  full_name = "Acme Limited"
  website   = "https://acme.example.com"
}

# Gitea answers with `ff00aa`. State keeps this spelling.
resource "gitea_organization_label" "urgent" {
  org         = gitea_organization.acme.username
  name        = "urgent"
  color       = "#FF00AA"
  description = "Drop everything"
}

resource "gitea_organization_actions_variable" "region" {
  org         = gitea_organization.acme.username
  name        = "REGION"
  value       = "north"
  description = "Where to deploy"
}

resource "gitea_repository" "site" {
  org         = gitea_organization.acme.username
  name        = "site"
  description = "The web site"
  auto_init   = true
  has_wiki    = false # Only an update takes this, so one follows the create.
}

resource "gitea_repository_label" "bug" {
  owner = gitea_repository.site.org
  repo  = gitea_repository.site.name
  name  = "bug"
  color = "#ABC"
}

resource "gitea_repository_milestone" "launch" {
  owner       = gitea_repository.site.org
  repo        = gitea_repository.site.name
  title       = "Launch"
  description = "Go live"
}

resource "gitea_repository_branch_protection" "main" {
  owner              = gitea_repository.site.org
  repo               = gitea_repository.site.name
  rule_name          = "main"
  required_approvals = 1
  enable_push        = true
}

# Gitea turns these two events into six, in a new order on each read, and never shows the secret.
resource "gitea_repository_hook" "deploy" {
  owner  = gitea_repository.site.org
  repo   = gitea_repository.site.name
  type   = "gitea"
  active = false
  events = ["push", "issues"]
  config = {
    url          = "http://127.0.0.1:9/deploy"
    content_type = "json"
    secret       = "signing-secret"
  }
}

resource "gitea_team" "writers" {
  org         = gitea_organization.acme.username
  name        = "writers"
  description = "They write"
  permission  = "write"
  units       = ["repo.issues", "repo.code"]
}

resource "gitea_user" "ann" {
  username             = "ann"
  login_name           = "ann"
  email                = "Ann@Example.com"
  full_name            = "Ann"
  must_change_password = false
  password_wo          = "first-password-1"
  password_wo_version  = 1
}

resource "gitea_team_member" "ann" {
  team_id  = gitea_team.writers.id
  username = gitea_user.ann.username
}

resource "gitea_application_oauth2" "portal" {
  name                = "portal"
  confidential_client = true
  redirect_uris       = ["https://portal.example.com/back"]
}
