# shellcheck shell=bash disable=SC2034 # The scripts that include this use its variables.
# What the scripts beside this one share. Each is run as `NAME.sh PORT STATE_DIR`, installs its server
# once into the tools folder, and starts it on loopback with no data. It then leaves in STATE_DIR:
#
#   spec.json   the description that the server serves
#   env         `export` lines with the settings of a provider that is named after the server
#   pid         the processes to kill when you are done, one on each line
#
# Status 69 means that the server could not be installed on this machine.
set -euo pipefail

name=$(basename "$0" .sh)
port=${1:?usage: $0 PORT STATE_DIR}
mkdir -p "${2:?usage: $0 PORT STATE_DIR}"
state=$(cd "$2" && pwd)
data=$state/data
url=http://127.0.0.1:$port
tools=${TFGEN_TOOLS:-$HOME/.cache/tfgen-tools}
mkdir -p "$tools"
tools=$(cd "$tools" && pwd)
admin=tfadmin
password=tfgen-test-password

fail() {
    echo "$name: $1" >&2
    exit "${2:-1}"
}

api() {
    curl --fail --silent --show-error --noproxy '*' --max-time 60 "$@"
}

# Sets `tool` to this version's folder, which the script's `install` function fills the first time.
install_once() {
    tool=$tools/$name-$1
    exec 9>"$tool.lock"
    flock 9
    if [[ ! -e $tool/.installed ]]; then
        rm -rf "$tool"
        # Bash ignores `set -e` in a command whose status is tested, but not in one that is waited for.
        install >&2 &
        wait $! || fail "could not install version $1" 69
        touch "$tool/.installed"
    fi
    exec 9>&-
}

from_conda() {
    # The lock is the one that the tests take, since installations share a package cache.
    flock "$tools/micromamba.lock" micromamba create --quiet --yes --channel conda-forge --prefix "$tool" "$@"
}

logged() {
    "$@" </dev/null >>"$state/server.log" 2>&1 || fail "set-up failed; see $state/server.log"
}

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# Starts one of the server's processes. Until `finish`, a failure stops them all again.
start() {
    "$@" </dev/null >>"$state/server.log" 2>&1 &
    pid=$!
    echo "$pid" >>"$state/pid"
    trap 'xargs kill <"$state/pid" 2>/dev/null; tail -n 30 "$state/server.log" >&2' EXIT
}

# Waits until a request with these arguments of curl succeeds.
await() {
    SECONDS=0
    until api --output /dev/null "$@" 2>/dev/null; do
        if ! kill -0 "$pid" 2>/dev/null || ((SECONDS > 300)); then
            fail "did not start"
        fi
        sleep 0.2
    done
}

# Writes the provider's settings, each given as SETTING=VALUE.
finish() {
    printf "export ${name^^}_%s\n" "$@" >"$state/env"
    trap - EXIT
}

# For a server that answers 500 when two requests meet in its SQLite database.
one_request_at_a_time() {
    printf 'export TF_CLI_ARGS_%s=-parallelism=1\n' plan apply destroy >>"$state/env"
}

if (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then
    fail "port $port is in use"
fi
[[ ! -e $data ]] || fail "$state was used before; give a new folder"
mkdir "$data"
