resource "cloider_cluster" "staging" {
  paused = true
}
