resource "cloider_bucket" "site" {
  name    = "acme-site"
  public  = true
  website = true
}

resource "cloider_bucket_object" "home" {
  bucket_id = cloider_bucket.site.id
  key       = "index.html"
  content   = "<h1>Coming soon</h1>"
}
