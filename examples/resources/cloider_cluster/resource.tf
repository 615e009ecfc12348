resource "cloider_cluster" "staging" {
  name = "staging"
}

output "kubeconfig" {
  value     = cloider_cluster.staging.kube_config.raw
  sensitive = true
}
