# Airflow shows the password as `***`, and spaces `extra` its own way.
resource "airflow_connection" "warehouse" {
  connection_id       = "warehouse"
  conn_type           = "postgres"
  host                = "db.example.com"
  port                = 5432
  extra               = jsonencode({ sslmode = "require", token = "extra-secret" })
  password_wo         = "first-password-1"
  password_wo_version = 1
}

resource "airflow_pool" "reports" {
  name        = "reports"
  slots       = 4
  description = "Nightly reports"
}

resource "airflow_variable" "limits" {
  key         = "reports/limits"
  value       = jsonencode({ rows = 100 })
  description = "Limits of a report"
}

resource "airflow_role" "auditor" {
  name    = "auditor"
  actions = [{ action = { name = "can_read" }, resource = { name = "Pools" } }]
}

resource "airflow_user" "ann" {
  username            = "ann"
  email               = "ann@example.com"
  first_name          = "Ann"
  last_name           = "Archer"
  roles               = [{ name = airflow_role.auditor.name }]
  password_wo         = "first-password-1"
  password_wo_version = 1
}
