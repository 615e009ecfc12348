resource "cloider_registry_retention" "builds" {
  schedule         = "weekly"
  schedule_weekday = 6

  rule {
    repositories = { match = "matching", patterns = ["**"] }
    tags         = { match = "matching", patterns = ["**"] }
    keep         = "pulled_within_days"
    count        = 90
  }
}
