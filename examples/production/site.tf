resource "cloider_bucket" "site" {
  name           = "${var.name}-site"
  public         = true
  website        = true
  error_document = "404.html"
}

# Its secret is stored in state, so it reaches no other bucket.
resource "cloider_bucket_key" "site" {
  label   = "${var.name}-site"
  buckets = [cloider_bucket.site.id]
}

resource "cloider_bucket_directory" "site" {
  bucket_id  = cloider_bucket.site.id
  source_dir = "${path.module}/site"
  access_key = cloider_bucket_key.site.access_key
  secret_key = cloider_bucket_key.site.secret_key

  cache_control = {
    "*.html" = "no-cache"
  }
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
