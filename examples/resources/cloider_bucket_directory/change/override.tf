resource "cloider_bucket_directory" "handbook" {
  exclude = ["draft.html"]
}
