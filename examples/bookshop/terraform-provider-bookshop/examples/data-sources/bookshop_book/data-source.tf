data "bookshop_book" "example" {
  shelf_id = 1
  id       = 1
}
