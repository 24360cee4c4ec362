#!/usr/bin/env bash
# Starts Gitea. See common.sh.
# shellcheck source=scripts/servers/common.sh
. "$(dirname "$0")/common.sh"

version=1.25.5
install() { from_conda "gitea=$version"; }
install_once "$version"

# Everything that would call out of this machine is off.
cat >"$data/app.ini" <<INI
WORK_PATH = $data
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
ROOT_URL = $url/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = $data/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
[actions]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
ENABLE_OPENID_SIGNUP = false
[cron.update_checker]
ENABLED = false
INI

# Gitea refuses to run as root, and `nobody` may not be able to read the tools folder.
user=(env)
binary=$tool/bin/gitea
if [[ $(id -u) == 0 ]]; then
    user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    chown -R nobody: "$data"
    chmod a+x "$state"
    ln "$binary" "$data/gitea" 2>/dev/null || cp "$binary" "$data/gitea"
    binary=$data/gitea
    "${user[@]}" test -w "$data" || fail "the user nobody cannot reach $state; give a folder under /tmp"
fi
cd "$data" || exit
gitea=("${user[@]}" env -i PATH="$PATH" HOME="$data" USER="$("${user[@]}" id -un)" "$binary" -w "$data" -c "$data/app.ini")
logged "${gitea[@]}" migrate
logged "${gitea[@]}" admin user create --admin --username "$admin" --password "$password" \
    --email "$admin@example.test" --must-change-password=false
start "${gitea[@]}" web
await "$url/api/v1/version"

api --output "$state/spec.json" "$url/swagger.v1.json"
finish "ENDPOINT=$url/api/v1" "USERNAME=$admin" "PASSWORD=$password"
