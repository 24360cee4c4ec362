resource "bookshop_shelf" "example" {
  label = "Poetry"
}
