resource "cloider_registry" "images" {
  name             = "acme-images"
  storage_limit_gi = 10
}

output "registry_url" {
  value = cloider_registry.images.url
}
