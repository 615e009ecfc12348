resource "cloider_registry_token" "ci" {
  label     = "ci-pull"
  read_only = true
}
