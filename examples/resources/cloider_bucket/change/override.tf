resource "cloider_bucket" "assets" {
  website        = true
  error_document = "404.html"

  cors_rule {
    allowed_origins = ["*"]
    allowed_methods = ["GET"]
  }
}
