resource "cloider_registry" "releases" {
  name = "acme-releases"
}

resource "cloider_registry_immutability_rule" "versions" {
  registry_id  = cloider_registry.releases.id
  repositories = { match = "matching", patterns = ["**"] }
  tags         = { match = "matching", patterns = ["v*"] }
}
