kubernetes_namespace_configmap.settings:
  path: /api/v1/namespaces/default/configmaps/settings
  import: default/settings
  created: {data: {mode: live, colour: red}}
  update: data = { mode = "test", colour = "red" }
  updated: {data: {mode: test}}
  moving: &revision [resourceVersion, managedFields]
  edit: [PATCH /api/v1/namespaces/default/configmaps/settings, {data: {mode: edited}}]
kubernetes_namespace_secret.login:
  path: /api/v1/namespaces/default/secrets/login
  import: default/login
  created: {data: {user: YW5u}}
  update: data = { user = base64encode("bob") }
  updated: {data: {user: Ym9i}}
  moving: *revision
  edit: [PATCH /api/v1/namespaces/default/secrets/login, {data: {user: ZXZl}}]
kubernetes_namespace_role.reader:
  path: /apis/rbac.authorization.k8s.io/v1/namespaces/default/roles/reader
  import: default/reader
  created: {rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
  update: rules = [{ api_groups = [""], resources = ["pods"], verbs = ["list"] }]
  updated: {rules: [{apiGroups: [""], resources: [pods], verbs: [list]}]}
  moving: *revision
  edit: [PATCH /apis/rbac.authorization.k8s.io/v1/namespaces/default/roles/reader, {rules: []}]
kubernetes_namespace_deployment.shop:
  path: /apis/apps/v1/namespaces/default/deployments/shop
  import: default/shop
  created: {spec: {replicas: 1}}
  update: >-
    spec = { replicas = 2, selector = { match_labels = { app = "shop" } }, template = {
    metadata = { labels = { app = "shop" } }, spec = { containers = [{ name = "web", image = "shop:1" }] } } }
  updated: {spec: {replicas: 2}}
  moving: [resourceVersion, managedFields, generation, annotations, status]
  edit: [PATCH /apis/apps/v1/namespaces/default/deployments/shop, {spec: {replicas: 5}}]
kubernetes_namespace_service.shop:
  path: /api/v1/namespaces/default/services/shop
  import: default/shop
  created: {spec: {selector: {app: shop}, type: ClusterIP}}
  update: spec = { selector = { app = "web" }, ports = [{ port = 80 }] }
  updated: {spec: {selector: {app: web}}}
  moving: *revision
  edit: [PATCH /api/v1/namespaces/default/services/shop, {spec: {selector: {app: edited}}}]
