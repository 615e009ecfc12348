# The reference account, without its DNS records: 100 resources.

resource "cloider_domain" "each" {
  count = 5
  name  = "example${count.index}.com"
}

resource "cloider_target" "each" {
  count      = 40
  domain     = cloider_domain.each[count.index % 5].name
  path       = "/path${count.index}"
  cluster_id = cloider_cluster.each[count.index % 10].id
  namespace  = "default"
  service    = "web"
  port       = 80
}

resource "cloider_cluster" "each" {
  count = 10
  name  = "cluster-${count.index}"
}

resource "cloider_database" "each" {
  count           = 20
  name            = "database-${count.index}"
  engine          = "postgresql"
  trusted_sources = ["192.0.2.0/24"]
}

resource "cloider_bucket" "each" {
  count = 10
  name  = "bucket-${count.index}"
}

resource "cloider_bucket_key" "each" {
  count   = 10
  label   = "key-${count.index}"
  buckets = [cloider_bucket.each[count.index].id]
}

resource "cloider_registry" "each" {
  count = 3
  name  = "registry-${count.index}"
}

resource "cloider_registry_token" "each" {
  count    = 2
  label    = "token-${count.index}"
  projects = [cloider_registry.each[count.index].id]
}
