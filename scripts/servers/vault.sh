#!/usr/bin/env bash
# Starts Vault in its development mode, with the userpass and AppRole methods. See common.sh.
# shellcheck source=scripts/servers/common.sh
. "$(dirname "$0")/common.sh"

version=1.21.4
install() { from_conda "vault=$version"; }
install_once "$version"

token=tfgen-test-root
echo 'disable_clustering = true' >"$data/vault.hcl"
start env -i HOME="$data" DBUS_SESSION_BUS_ADDRESS=disabled: OPTOUT_LICENSE_REPORTING=true CHECKPOINT_DISABLE=1 \
    "$tool/bin/vault" server -dev -dev-no-store-token -dev-root-token-id="$token" \
    -dev-listen-address="127.0.0.1:$port" -config="$data/vault.hcl"
await --header "X-Vault-Token: $token" "$url/v1/secret/config"

post() {
    api --output /dev/null --header "X-Vault-Token: $token" --data "$2" "$url/v1/$1"
}
# The description covers only what is mounted.
post sys/auth/userpass '{"type": "userpass"}'
post sys/auth/approle '{"type": "approle"}'
post "auth/userpass/users/$admin" "{\"password\": \"$password\"}"
api --header "X-Vault-Token: $token" --output "$state/spec.json" "$url/v1/sys/internal/specs/openapi"
finish "ENDPOINT=$url/v1" "TOKEN=$token"
