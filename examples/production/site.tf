resource "cloider_bucket" "site" {
  name           = "${var.name}-site"
  public         = true
  website        = true
  error_document = "404.html"
}

resource "cloider_bucket_object" "site" {
  for_each = fileset("${path.module}/site", "**")

  bucket_id = cloider_bucket.site.id
  key       = each.key
  source    = "${path.module}/site/${each.key}"
}

resource "cloider_bucket_policy" "site" {
  bucket_id = cloider_bucket.site.id

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = "*"
      Action    = "s3:GetObject"
      Resource  = "arn:aws:s3:::${cloider_bucket.site.name}/*"
    }]
  })
}

resource "cloider_domain" "site" {
  name = "${var.name}-site.cloider.app"
}

resource "cloider_target" "site" {
  domain    = cloider_domain.site.name
  bucket_id = cloider_bucket.site.id
}
