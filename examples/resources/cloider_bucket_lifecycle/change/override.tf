resource "cloider_bucket_lifecycle" "logs" {
  rule {
    id          = "expire-access-logs"
    prefix      = "access/"
    expire_days = 30
  }
}
