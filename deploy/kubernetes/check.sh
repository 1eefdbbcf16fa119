#!/usr/bin/env bash
# Sets a registry in each kustomization, as a user does, and checks the image that each then deploys.
set -euo pipefail

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r "$(dirname "$0")/." "$copy"
sed -i 's|newName: [^,]*|newName: registry.example/regstream|' "$copy"/*/kustomization.yaml

for pair in base:cpu gpu:gpu feed:cpu ingest:cpu index:cpu; do
	folder=${pair%:*}
	want=registry.example/regstream:${pair#*:}
	manifests=$(kubectl kustomize "$copy/$folder")
	got=$(sed -n 's/^ *image: //p' <<<"$manifests")
	if [ "$got" != "$want" ]; then
		echo "$folder deploys $got, want $want" >&2
		exit 1
	fi
	if ! grep -q 'mountPath: /var/cache/regstream' <<<"$manifests"; then
		echo "$folder has no writable cache" >&2
		exit 1
	fi
done
