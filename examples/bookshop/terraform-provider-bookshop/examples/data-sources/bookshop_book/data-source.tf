resource "bookshop_shelf" "for_data_book" {
  label = "Poetry"
}

resource "bookshop_book" "for_data_book" {
  shelf_id = bookshop_shelf.for_data_book.id
  title    = "Leaves of Grass"
}

data "bookshop_book" "example" {
  shelf_id = bookshop_shelf.for_data_book.id
  id       = bookshop_book.for_data_book.id
}
