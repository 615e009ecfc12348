resource "cloider_bucket" "uploads" {
  name = "acme-uploads"
}

resource "cloider_bucket_key" "uploader" {
  label   = "uploader"
  buckets = [cloider_bucket.uploads.id]
}

output "access_key" {
  value = cloider_bucket_key.uploader.access_key
}

output "secret_key" {
  value     = cloider_bucket_key.uploader.secret_key
  sensitive = true
}
