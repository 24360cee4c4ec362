data "bookshop_shelf" "example" {
  id = 1
}
