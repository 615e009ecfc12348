resource "cloider_app" "api" {
  name      = "api"
  image     = "ghcr.io/acme/api"
  image_tag = "1.4.2"
  port      = 8080

  health_check_path = "/healthz"

  env = {
    LOG_LEVEL = "info"
  }
}
