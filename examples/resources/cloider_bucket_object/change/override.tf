resource "cloider_bucket_object" "home" {
  content = "<h1>Welcome</h1>"
}
