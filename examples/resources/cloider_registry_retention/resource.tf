resource "cloider_registry" "builds" {
  name = "acme-builds"
}

resource "cloider_registry_retention" "builds" {
  registry_id   = cloider_registry.builds.id
  schedule      = "daily"
  schedule_hour = 3

  rule {
    repositories = { match = "matching", patterns = ["**"] }
    tags         = { match = "matching", patterns = ["v*"] }
    keep         = "always"
  }

  rule {
    repositories = { match = "matching", patterns = ["**"] }
    tags         = { match = "excluding", patterns = ["v*"] }
    keep         = "latest_pushed"
    count        = 10
  }
}
