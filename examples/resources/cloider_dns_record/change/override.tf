resource "cloider_dns_record" "www" {
  values = ["203.0.113.12"]
  ttl    = 300
}
