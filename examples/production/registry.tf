resource "cloider_registry" "images" {
  name = "${var.name}-images"
}

# Releases can be neither moved nor deleted, so retention spares them too.
resource "cloider_registry_immutability_rule" "releases" {
  registry_id  = cloider_registry.images.id
  repositories = { match = "matching", patterns = ["**"] }
  tags         = { match = "matching", patterns = ["v*"] }
}

resource "cloider_registry_retention" "images" {
  registry_id   = cloider_registry.images.id
  schedule      = "daily"
  schedule_hour = 3

  rule {
    repositories = { match = "matching", patterns = ["**"] }
    tags         = { match = "matching", patterns = ["**"] }
    keep         = "latest_pushed"
    count        = 20
  }
}
