terraform {
  required_providers {
    airflow = { source = "terraform.local/local/airflow" }
  }
}
