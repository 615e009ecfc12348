resource "cloider_database" "orders" {
  label           = "orders-primary"
  trusted_sources = ["cluster:${cloider_cluster.production.id}", "203.0.113.0/24"]
}
