# From the repository's root, with no account anywhere:
#   tfgen dev examples/bookshop/openapi.yaml --mock -- terraform -chdir=examples/bookshop apply
terraform {
  required_providers {
    bookshop = { source = "terraform.local/local/bookshop" }
  }
}

resource "bookshop_shelf" "poetry" {
  label = "Poetry"
  floor = "upper"
}

resource "bookshop_book" "leaves" {
  shelf_id    = bookshop_shelf.poetry.id
  title       = "Leaves of Grass"
  price_cents = 1250
}

data "bookshop_shelves" "all" {
  depends_on = [bookshop_shelf.poetry]
}

output "shelves" {
  value = data.bookshop_shelves.all.items[*].label
}
