resource "cloider_domain" "main" {
  name = "example.com"
}

resource "cloider_domain_verification" "main" {
  domain = cloider_domain.main.name
}

resource "cloider_dns_record" "www" {
  domain = cloider_domain_verification.main.domain
  type   = "A"
  name   = "www"
  values = ["203.0.113.10", "203.0.113.11"]
  ttl    = 3600
}
