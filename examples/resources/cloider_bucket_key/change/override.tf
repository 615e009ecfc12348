resource "cloider_bucket_key" "uploader" {
  label     = "reader"
  read_only = true
}
