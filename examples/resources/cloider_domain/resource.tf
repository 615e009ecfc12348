resource "cloider_domain" "shop" {
  name = "example.org"
}

# Publish this TXT record at the domain's present DNS host, then add a cloider_domain_verification.
output "verification_record" {
  value = {
    name  = cloider_domain.shop.verification_record_name
    value = cloider_domain.shop.verification_record_value
  }
}
