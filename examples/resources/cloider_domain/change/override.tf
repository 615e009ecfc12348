resource "cloider_domain" "shop" {
  deletion_protection = false
}
