tfgen: 1
openapi: spec.json
# This only keeps the build short. Nothing is corrected.
include: [namespace, namespace_configmap, namespace_service, namespace_secret, namespace_deployment, namespace_role]
