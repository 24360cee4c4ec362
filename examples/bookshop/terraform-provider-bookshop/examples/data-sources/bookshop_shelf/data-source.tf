resource "bookshop_shelf" "for_data_shelf" {
  label = "Poetry"
}

data "bookshop_shelf" "example" {
  label = bookshop_shelf.for_data_shelf.label
}
