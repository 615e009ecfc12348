resource "cloider_domain" "main" {
  name = var.domain
}

# Waits until the domain's verification_record_value is published at its present DNS host.
resource "cloider_domain_verification" "main" {
  domain = cloider_domain.main.name
}

resource "cloider_target" "api" {
  domain = cloider_domain_verification.main.domain
  app_id = cloider_app.api.id
}

resource "cloider_dns_record" "mail" {
  for_each = {
    exchangers = { type = "MX", name = "", values = ["10 mx1.example.net.", "20 mx2.example.net."] }
    spf        = { type = "TXT", name = "", values = ["v=spf1 include:example.net -all"] }
    dmarc      = { type = "TXT", name = "_dmarc", values = ["v=DMARC1; p=quarantine"] }
  }

  domain = cloider_domain.main.name
  type   = each.value.type
  name   = each.value.name
  values = each.value.values
  ttl    = 3600
}
