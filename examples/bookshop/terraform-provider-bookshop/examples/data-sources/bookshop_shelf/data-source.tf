data "bookshop_shelf" "example" {
  label = "example"
}
