terraform {
  required_providers {
    vault = { source = "terraform.local/local/vault" }
  }
}
