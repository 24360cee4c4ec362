#!/usr/bin/env bash
# Starts the PowerDNS Authoritative Server, from Debian 12's packages. See common.sh.
# shellcheck source=scripts/servers/common.sh
. "$(dirname "$0")/common.sh"

version=4.7.3
# The packages, and the libraries that this machine lacks, are unpacked: nothing is installed system-wide.
install() {
    local packages=("pdns-server=$version-*" "pdns-backend-sqlite3=$version-*") needed
    mkdir -p "$tool/debs"
    cd "$tool/debs" || exit
    [[ $(id -u) != 0 ]] || apt-get update -qq
    mapfile -t needed < <(
        apt-get install --simulate --no-install-recommends "${packages[@]}" | awk '$1 == "Inst" && $2 ~ /^lib/ {print $2}'
    )
    apt-get download -qq "${packages[@]}" "${needed[@]}"
    for package in *.deb; do
        dpkg --extract "$package" "$tool"
    done
}
install_once "$version"

key=tfgen-test-key
libraries=$(echo "$tool"/usr/lib/*-linux-gnu)
python3 -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())' \
    "$data/pdns.db" <"$tool/usr/share/pdns-backend-sqlite3/schema/schema.sqlite3.sql"
# DNS cannot be switched off, so it gets a free port.
dns_port=$(free_port)
# A relative folder keeps the control socket's path short.
cd "$data" || exit
start env LD_LIBRARY_PATH="$libraries" "$tool/usr/sbin/pdns_server" --no-config --module-dir="$libraries/pdns" \
    --socket-dir=. --launch=gsqlite3 --gsqlite3-database="$data/pdns.db" --gsqlite3-dnssec=yes \
    --security-poll-suffix= --primary=no --secondary=no --only-notify=127.0.0.1 --disable-syslog \
    --local-address=127.0.0.1 --local-port="$dns_port" --query-local-address=127.0.0.1 \
    --api=yes --api-key="$key" --webserver=yes --webserver-address=127.0.0.1 --webserver-port="$port"
await --header "X-API-Key: $key" "$url/api/v1/servers"

api --header "X-API-Key: $key" --header 'Accept: application/json' --output "$state/spec.json" "$url/api/docs"
finish "ENDPOINT=$url/api/v1" "API_KEY=$key"
one_request_at_a_time
