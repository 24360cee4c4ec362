resource "bookshop_shelf" "for_book" {
  label = "Poetry"
}

resource "bookshop_book" "example" {
  shelf_id    = bookshop_shelf.for_book.id
  title       = "Leaves of Grass"
  price_cents = 1250
}
