resource "cloider_app" "api" {
  image_tag = "1.5.0"

  env = {
    LOG_LEVEL = "debug"
  }
}
