terraform {
  required_providers {
    cloider = {
      source = "cloider/cloider"
    }
  }
}

provider "cloider" {}

resource "cloider_cluster" "staging" {
  name = "staging"
}

resource "cloider_database" "orders" {
  name            = "orders-db"
  engine          = "postgresql"
  trusted_sources = ["cluster:${cloider_cluster.staging.id}"]
}

output "cluster_id" {
  value = cloider_cluster.staging.id
}

output "cluster_status" {
  value = cloider_cluster.staging.status
}

output "database_address" {
  value = "${cloider_database.orders.host}:${cloider_database.orders.port}"
}

output "database_password" {
  value     = cloider_database.orders.password
  sensitive = true
}
