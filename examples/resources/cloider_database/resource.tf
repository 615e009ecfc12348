resource "cloider_cluster" "production" {
  name = "production"
}

resource "cloider_database" "orders" {
  name            = "orders"
  engine          = "postgresql"
  trusted_sources = ["cluster:${cloider_cluster.production.id}"]
}

output "database_uri" {
  value     = cloider_database.orders.private_uri
  sensitive = true
}
