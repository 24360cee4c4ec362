terraform {
  required_providers {
    bookshop = {
      source = "terraform.local/local/bookshop"
    }
  }
}

variable "provider_signing_key" {
  sensitive = true
}

variable "provider_token" {
  sensitive = true
}

provider "bookshop" {
  signing_key = var.provider_signing_key
  token       = var.provider_token
}
