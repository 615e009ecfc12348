resource "cloider_target" "web" {
  path        = "/shop"
  target_path = "/"
}
