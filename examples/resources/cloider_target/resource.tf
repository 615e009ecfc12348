resource "cloider_app" "web" {
  name  = "web"
  image = "ghcr.io/acme/web"
  port  = 3000
}

# A free subdomain needs no verification.
resource "cloider_domain" "web" {
  name = "acme.cloider.app"
}

resource "cloider_target" "web" {
  domain = cloider_domain.web.name
  app_id = cloider_app.web.id
}
