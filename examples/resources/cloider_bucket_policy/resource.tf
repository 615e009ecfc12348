resource "cloider_bucket" "reports" {
  name = "acme-reports"
}

resource "cloider_bucket_policy" "reports" {
  bucket_id = cloider_bucket.reports.id

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "KeepAudits"
      Effect    = "Deny"
      Principal = "*"
      Action    = "s3:DeleteObject"
      Resource  = "arn:aws:s3:::${cloider_bucket.reports.name}/audits/*"
    }]
  })
}
