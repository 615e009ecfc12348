terraform {
  required_version = ">= 1.11"

  required_providers {
    cloider = {
      source = "cloider/cloider"
    }
  }
}

provider "cloider" {
  # The app gets the database's URI through an ephemeral resource instead.
  store_credentials = false
}

variable "name" {
  description = "The start of every name. Bucket, registry and subdomain names are shared by all accounts."
  type        = string
  default     = "acme"
}

variable "domain" {
  description = "A domain that you own."
  type        = string
  default     = "example.com"
}

variable "payment_key" {
  description = "A secret for the app. Raise secrets_version when it changes."
  type        = string
  sensitive   = true
  ephemeral   = true
}

variable "secrets_version" {
  description = "A change sends the app its secrets again."
  type        = number
  default     = 1
}

output "api_url" {
  value = "https://${cloider_target.api.domain}"
}

output "site_url" {
  value = "https://${cloider_target.site.domain}"
}

output "registry_url" {
  value = cloider_registry.images.url
}
