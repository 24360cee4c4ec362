resource "kubernetes_namespace_configmap" "settings" {
  namespace = "default"
  name      = "settings"
  data      = { mode = "live", colour = "red" }
}

resource "kubernetes_namespace_secret" "login" {
  namespace = "default"
  name      = "login"
  data      = { user = base64encode("ann") }
}

resource "kubernetes_namespace_role" "reader" {
  namespace = "default"
  name      = "reader"
  rules     = [{ api_groups = [""], resources = ["pods"], verbs = ["get"] }]
}

resource "kubernetes_namespace_deployment" "shop" {
  namespace = "default"
  name      = "shop"
  spec = {
    replicas = 1
    selector = { match_labels = { app = "shop" } }
    template = {
      metadata = { labels = { app = "shop" } }
      spec     = { containers = [{ name = "web", image = "shop:1" }] }
    }
  }
}

resource "kubernetes_namespace_service" "shop" {
  namespace = "default"
  name      = "shop"
  spec      = { selector = { app = "shop" }, ports = [{ port = 80 }] }
}
