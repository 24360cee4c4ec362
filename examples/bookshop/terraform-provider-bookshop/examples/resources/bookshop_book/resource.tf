resource "bookshop_book" "example" {
  shelf_id    = 1
  title       = "Leaves of Grass"
  price_cents = 1250
}
