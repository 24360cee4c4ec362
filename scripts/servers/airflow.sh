#!/usr/bin/env bash
# Starts Apache Airflow's API server, which takes about a minute. See common.sh.
# It has a second description, spec-auth.json. TFGEN_TOKEN_TTL is its tokens' life in seconds.
# shellcheck source=scripts/servers/common.sh
. "$(dirname "$0")/common.sh"

version=3.3.2
install() {
    python3 -m venv --without-pip "$tool"
    python3 -m pip install --quiet --root-user-action=ignore --target "$tool/uv" uv==0.13.8
    "$tool/uv/bin/uv" pip install --quiet --python "$tool/bin/python" \
        "apache-airflow-core==$version" apache-airflow-providers-fab==3.10.2
    rm -rf "$tool/uv"
}
install_once "$version"

cd "$data" || exit
airflow=(env -i PATH="$tool/bin:$PATH" HOME="$data" AIRFLOW_HOME="$data" DO_NOT_TRACK=1
    AIRFLOW__CORE__LOAD_EXAMPLES=false AIRFLOW__CORE__TEST_CONNECTION=Disabled
    AIRFLOW__CORE__HOSTNAME_CALLABLE=socket.gethostname AIRFLOW__API__BASE_URL="$url"
    AIRFLOW__CORE__AUTH_MANAGER=airflow.providers.fab.auth_manager.fab_auth_manager.FabAuthManager
    AIRFLOW__API_AUTH__JWT_EXPIRATION_TIME="${TFGEN_TOKEN_TTL:-86400}" "$tool/bin/airflow")
logged "${airflow[@]}" db migrate
logged "${airflow[@]}" users create --role Admin --username "$admin" --password "$password" \
    --firstname Test --lastname Admin --email "$admin@example.test"
start "${airflow[@]}" api-server --host 127.0.0.1 --port "$port" --workers 1 --apps core
await "$url/api/v2/version"

api --output "$state/spec.json" "$url/openapi.json"
api --output "$state/spec-auth.json" "$url/auth/openapi.json"
finish "ENDPOINT=$url" "USERNAME=$admin" "PASSWORD=$password"
one_request_at_a_time
