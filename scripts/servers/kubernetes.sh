#!/usr/bin/env bash
# Starts a Kubernetes control plane with no nodes: etcd, the API server and four controllers. See common.sh.
# shellcheck source=scripts/servers/common.sh
. "$(dirname "$0")/common.sh"

version=1.34.3
install() { from_conda "kubernetes-server=$version" etcd=3.4.16; }
install_once "$version"

url=https://127.0.0.1:$port
token=tfgen-test-token
store=http://127.0.0.1:$(free_port)
cd "$data" || exit

certify() {
    logged openssl req -x509 -newkey rsa:2048 -noenc -days 7 -subj "/CN=$1" -keyout "$1.key" -out "$1.pem" "${@:2}"
}
certify authority
certify server -CA authority.pem -CAkey authority.key \
    -addext basicConstraints=critical,CA:FALSE -addext subjectAltName=IP:127.0.0.1
echo "$token,$admin,1,system:masters" >users.csv
cat >controllers.yaml <<YAML
kind: Config
apiVersion: v1
clusters: [{name: local, cluster: {server: "$url", certificate-authority: authority.pem}}]
users: [{name: $admin, user: {token: $token}}]
contexts: [{name: local, context: {cluster: local, user: $admin}}]
current-context: local
YAML

start env -i "$tool/bin/etcd" --data-dir=etcd --listen-peer-urls=http://127.0.0.1:0 \
    --listen-client-urls="$store" --advertise-client-urls="$store"
start env -i "$tool/bin/kube-apiserver" --etcd-servers="$store" --token-auth-file=users.csv \
    --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port="$port" --endpoint-reconciler-type=none \
    --tls-cert-file=server.pem --tls-private-key-file=server.key --service-cluster-ip-range=10.0.0.0/24 \
    --service-account-issuer="$url" --service-account-key-file=server.key --service-account-signing-key-file=server.key
signed=(--cacert authority.pem --header "Authorization: Bearer $token")
await "${signed[@]}" "$url/readyz"
# One finishes deleting a namespace, one annotates a deployment after each write, and one deletes what that owned.
start env -i "$tool/bin/kube-controller-manager" --kubeconfig=controllers.yaml --leader-elect=false --secure-port=0 \
    --controllers=namespace,deployment,garbagecollector,pvc-protection

api "${signed[@]}" --header 'Accept: application/json' --output "$state/spec.json" "$url/openapi/v2"
finish "ENDPOINT=$url" "TOKEN=$token" "CA_CERTIFICATE=$data/authority.pem"
