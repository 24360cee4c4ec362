data "bookshop_shelves" "example" {}
