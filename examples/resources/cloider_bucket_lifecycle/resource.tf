resource "cloider_bucket" "logs" {
  name       = "acme-logs"
  versioning = true
}

resource "cloider_bucket_lifecycle" "logs" {
  bucket_id = cloider_bucket.logs.id

  rule {
    id          = "expire-access-logs"
    prefix      = "access/"
    expire_days = 90
  }

  rule {
    id                   = "tidy-up"
    noncurrent_days      = 30
    abort_multipart_days = 7
  }
}
