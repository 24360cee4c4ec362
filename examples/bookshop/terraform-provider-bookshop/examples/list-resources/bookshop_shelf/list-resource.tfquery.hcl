list "bookshop_shelf" "example" {
  provider = bookshop
}
