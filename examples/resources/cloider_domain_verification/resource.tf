resource "cloider_domain" "blog" {
  name = "example.net"
}

# Waits for the TXT record that the domain's verification_record_name and
# verification_record_value describe.
resource "cloider_domain_verification" "blog" {
  domain = cloider_domain.blog.name

  timeouts = {
    create = "30m"
  }
}
