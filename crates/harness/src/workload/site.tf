resource "cloider_bucket" "site" {
  name    = "site"
  public  = true
  website = true
}

resource "cloider_bucket_key" "site" {
  label   = "site"
  buckets = [cloider_bucket.site.id]
}

resource "cloider_bucket_directory" "site" {
  bucket_id  = cloider_bucket.site.id
  source_dir = "site"
  access_key = cloider_bucket_key.site.access_key
  secret_key = cloider_bucket_key.site.secret_key
}
