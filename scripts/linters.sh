#!/usr/bin/env bash
# Installs golangci-lint from conda-forge, and promtool, Compose and kubectl, which check deploy/.
. "$(dirname "$0")/common.sh"

packages=(golangci-lint=2.12.2 prometheus=2.34.0 docker-compose=5.5.1 kubernetes-client=1.34.3)

install() {
	need micromamba "fetch the linters" "install it (https://mamba.readthedocs.io)"
	micromamba create --quiet --yes --prefix "$2/env" --override-channels --channel conda-forge "${packages[@]}"
	for tool in golangci-lint promtool docker-compose kubectl; do
		cp -L "$(find "$2/env" -name "$tool" \( -type f -o -type l \) -executable | head -n 1)" "$1/"
	done
}

cached "linters-$(echo "${packages[*]}" | sha256 | cut -c1-12)" install
