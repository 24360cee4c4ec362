# The values that `tfgen learn` and `tfgen test --endpoint` cannot make up for Kubernetes.
tfgen: 1
openapi: spec.json
provider: {name: kubernetes}
# Some other kinds, such as webhooks, would make the server call an address that the test made up.
include:
  - namespace
  - namespace_configmap
  - namespace_secret
  - namespace_serviceaccount
  - namespace_service
  - namespace_deployment
  - namespace_cronjob
  - namespace_role
  - namespace_rolebinding
  - namespace_ingress
  - namespace_networkpolicy
  - namespace_resourcequota
  - namespace_persistentvolumeclaim
  - storageclass
  - customresourcedefinition
tests:
  namespace_service: {create: {spec: {ports: [{port: 80}]}}}
  namespace_deployment:
    create:
      spec:
        selector: {match_labels: {app: shop}}
        template:
          metadata: {labels: {app: shop}}
          spec: {containers: [{name: web, image: example.test/shop}]}
  namespace_cronjob:
    create:
      spec:
        schedule: 0 3 * * *
        job_template:
          spec:
            template:
              spec: {restart_policy: Never, containers: [{name: web, image: example.test/shop}]}
  namespace_rolebinding:
    create: {role_ref: {api_group: rbac.authorization.k8s.io, kind: Role, name: "${namespace_role.name}"}}
  namespace_ingress:
    create: {spec: {default_backend: {service: {name: shop, port: {number: 80}}}}}
  namespace_persistentvolumeclaim:
    create: {spec: {access_modes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  customresourcedefinition:
    create:
      name: "${unique}s.example.test"
      spec:
        group: example.test
        scope: Namespaced
        names: {plural: "${unique}s", kind: "X${unique}"}
        versions: [{name: v1, served: true, storage: true, schema: {open_apiv3_schema: {type: object}}}]
