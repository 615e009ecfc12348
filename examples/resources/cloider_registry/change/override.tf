resource "cloider_registry" "images" {
  storage_limit_gi = 20
  immutable_tags   = true
}
