variables {
  name = "review"
}

run "creates_a_private_database" {
  assert {
    condition     = cloider_database.this.trusted_sources == toset(["cluster:${cloider_cluster.this.id}"])
    error_message = "Only the cluster may reach the database."
  }

  assert {
    condition     = strcontains(output.database_uri, cloider_database.this.private_host)
    error_message = "The URI must use the private host."
  }
}

run "pauses_everything" {
  variables {
    paused = true
  }

  assert {
    condition     = cloider_cluster.this.status == "Paused" && cloider_database.this.status == "Paused"
    error_message = "The cluster and the database must both pause."
  }
}
