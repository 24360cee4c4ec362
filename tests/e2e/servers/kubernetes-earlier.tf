# Written for HashiCorp's provider. The test replaces each `one` to update them.

resource "kubernetes_namespace_v1" "it" {
  metadata {
    name   = "shop"
    labels = { team = "one" }
  }
  timeouts {
    delete = "2m"
  }
}

resource "kubernetes_config_map_v1" "it" {
  metadata {
    name        = "settings"
    namespace   = kubernetes_namespace_v1.it.metadata[0].name
    annotations = { owner = "web" } # removed
  }
  data = { mode = "one" }
}

resource "kubernetes_config_map" "plain" {
  metadata {
    name = "plain"
  }
  data = { mode = "one" }
}

output "ids" {
  value = [kubernetes_config_map_v1.it.id, kubernetes_config_map_v1.it.metadata[0].uid]
}
