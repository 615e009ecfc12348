resource "cloider_domain_verification" "blog" {
  timeouts = {
    create = "1h"
  }
}
