resource "cloider_bucket" "assets" {
  name       = "acme-assets"
  public     = true
  versioning = true

  cors_rule {
    allowed_origins = ["https://www.example.com"]
    allowed_methods = ["GET", "HEAD"]
    max_age_seconds = 3600
  }
}
