tfgen: 1
# Airflow describes users, roles and tokens apart.
openapi: [spec.json, spec-auth.json]
