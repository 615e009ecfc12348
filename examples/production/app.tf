locals {
  app_name = "${var.name}-api"
}

resource "cloider_database" "orders" {
  name   = "${var.name}-orders"
  engine = "postgresql"
  plan   = "starter"

  # By name, since the app's id would make a cycle.
  trusted_sources = ["app-name:${local.app_name}"]
}

ephemeral "cloider_database" "orders" {
  id = cloider_database.orders.id
}

resource "cloider_app" "api" {
  name       = local.app_name
  source_dir = "${path.module}/api"

  port              = 8080
  replicas          = 2
  max_replicas      = 6
  health_check_path = "/health"

  trusted_by = [cloider_database.orders.id]

  env = {
    LOG_LEVEL = "info"
  }

  secret_env_wo_version = var.secrets_version
  secret_env_wo = {
    DATABASE_URL = ephemeral.cloider_database.orders.private_uri
    PAYMENT_KEY  = var.payment_key
  }
}
