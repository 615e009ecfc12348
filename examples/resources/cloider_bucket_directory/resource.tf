resource "cloider_bucket" "handbook" {
  name    = "acme-handbook"
  public  = true
  website = true
}

resource "cloider_bucket_key" "handbook" {
  label   = "handbook"
  buckets = [cloider_bucket.handbook.id]
}

resource "cloider_bucket_directory" "handbook" {
  bucket_id  = cloider_bucket.handbook.id
  source_dir = "${path.module}/public"
  access_key = cloider_bucket_key.handbook.access_key
  secret_key = cloider_bucket_key.handbook.secret_key

  cache_control = {
    "*.html"  = "no-cache"
    "assets/" = "max-age=31536000, immutable"
  }
}
