terraform {
  required_providers {
    gitea = { source = "terraform.local/local/gitea" }
  }
}
