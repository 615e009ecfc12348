resource "cloider_registry" "services" {
  name = "acme-services"
}

resource "cloider_registry_token" "ci" {
  label    = "ci"
  projects = [cloider_registry.services.id]
}

output "registry_username" {
  value = cloider_registry_token.ci.username
}

output "registry_password" {
  value     = cloider_registry_token.ci.secret
  sensitive = true
}
