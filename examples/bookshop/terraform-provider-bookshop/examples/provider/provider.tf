terraform {
  required_providers {
    bookshop = {
      source = "terraform.local/local/bookshop"
    }
  }
}

variable "provider_token" {
  sensitive = true
}

provider "bookshop" {
  token = var.provider_token
}
