vault_policy_acl.reader:
  path: /sys/policies/acl/reader
  import: reader
  created: {data: {policy: 'path "secret/*" { capabilities = ["read"] }'}}
  update: 'policy = "path \"secret/*\" { capabilities = [\"list\"] }"'
  updated: {data: {policy: 'path "secret/*" { capabilities = ["list"] }'}}
  moving: [request_id]
  edit: [POST /sys/policies/acl/reader, {policy: "# edited"}]
vault_approle_role.deploy:
  path: /auth/approle/role/deploy
  import: deploy
  created: {data: {token_ttl: 3600, token_num_uses: 5, token_policies: [reader]}}
  update: token_ttl = "2h"
  updated: {data: {token_ttl: 7200}}
  moving: [request_id]
  spelling: token_ttl = "7200"
  edit: [POST /auth/approle/role/deploy, {token_ttl: 60}]
vault_userpass_user.ann:
  path: /auth/userpass/users/ann
  import: ann
  created: {data: {token_ttl: 3600, token_policies: [reader]}}
  update: token_num_uses = 9; password_wo = "second-password-2"; password_wo_version = 2
  updated: {data: {token_num_uses: 9}}
  moving: [request_id]
  spelling: token_ttl = "3600"; password_wo_version = null
  edit: [POST /auth/userpass/users/ann, {token_policies: [other]}]
vault_identity_entity.ann:
  path: /identity/entity/id/{id}
  import: "{id}"
  created: {data: {name: ann, policies: [reader, writer], metadata: {team: web}}}
  update: metadata = { team = "shop" }
  updated: {data: {metadata: {team: shop}}}
  moving: [request_id, last_update_time]
  spelling: policies = ["reader", "writer"]
  edit: ["POST /identity/entity/id/{id}", {policies: [reader]}]
vault_identity_group.web:
  path: /identity/group/id/{id}
  import: "{id}"
  created: {data: {name: web, policies: [reader]}}
  update: name = "shop"
  updated: {data: {name: shop}}
  moving: [request_id, last_update_time, modify_index]
  edit: ["POST /identity/group/id/{id}", {policies: [other]}]
vault_mount.notes:
  path: /sys/mounts/notes
  import: notes
  created: {data: {type: kv, description: Shared notes}}
  update: description = "Team notes"; config = { max_lease_ttl = "2h" }
  # Vault shows a mount both at the top and under `data`.
  updated: {description: Team notes, config: &tuned {max_lease_ttl: 7200}, data: {description: Team notes, config: *tuned}}
  moving: [request_id]
  spelling: config = null
  edit: [POST /sys/mounts/notes/tune, {description: edited}]
