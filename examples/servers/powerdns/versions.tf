terraform {
  required_providers {
    powerdns = { source = "terraform.local/local/powerdns" }
  }
}
