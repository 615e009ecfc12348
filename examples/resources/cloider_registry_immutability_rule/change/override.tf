resource "cloider_registry_immutability_rule" "versions" {
  tags = { match = "matching", patterns = ["v*", "release-*"] }
}
