airflow_connection.warehouse:
  path: /api/v2/connections/warehouse
  import: warehouse
  created: {host: db.example.com, port: 5432, password: "***", extra: '{"sslmode": "require", "token": "***"}'}
  update: port = 6432
  updated: {port: 6432}
  spelling: extra = null; password_wo_version = null
  edit: [PATCH /api/v2/connections/warehouse, {connection_id: warehouse, conn_type: postgres, host: edited}]
airflow_pool.reports:
  path: /api/v2/pools/reports
  import: reports
  created: {slots: 4, description: Nightly reports}
  update: slots = 8
  updated: {slots: 8}
  moving: [open_slots]
  edit: [PATCH /api/v2/pools/reports, {pool: reports, include_deferred: false, slots: 1}]
airflow_variable.limits:
  path: /api/v2/variables/reports%2Flimits
  import: reports/limits
  created: {value: '{"rows": 100}', description: Limits of a report}
  update: value = jsonencode({ rows = 200 })
  updated: {value: '{"rows": 200}'}
  spelling: 'value = "{\"rows\": 200}"'
  edit: [PATCH /api/v2/variables/reports%2Flimits, {key: reports/limits, value: edited}]
airflow_role.auditor:
  path: /auth/fab/v1/roles/auditor
  import: auditor
  created: {actions: [{action: {name: can_read}, resource: {name: Pools}}]}
  update: actions = [{ action = { name = "can_read" }, resource = { name = "Variables" } }]
  updated: {actions: [{action: {name: can_read}, resource: {name: Variables}}]}
  edit: [PATCH /auth/fab/v1/roles/auditor, {name: auditor, actions: [{action: {name: can_edit}, resource: {name: Pools}}]}]
airflow_user.ann:
  path: /auth/fab/v1/users/ann
  import: ann
  created: {last_name: Archer, roles: [{name: auditor}]}
  update: last_name = "Baker"; password_wo = "second-password-2"; password_wo_version = 2
  updated: {last_name: Baker}
  moving: [changed_on]
  spelling: password_wo_version = null
  edit: [PATCH /auth/fab/v1/users/ann, {first_name: Edited}]
