#!/usr/bin/env bash
# Installs golangci-lint, Compose and kubectl from conda-forge. The last two check docker-compose.yml and deploy/.
. "$(dirname "$0")/common.sh"

packages=(golangci-lint=2.12.2 docker-compose=5.5.1 kubernetes-client=1.34.3)

install() {
	need micromamba "fetch the linters" "install it (https://mamba.readthedocs.io)"
	micromamba create --quiet --yes --prefix "$2/env" --override-channels --channel conda-forge "${packages[@]}"
	cp -L "$2"/env/bin/{golangci-lint,docker-compose,kubectl} "$1"
}

cached "linters-$(echo "${packages[*]}" | sha256 | cut -c1-12)" install
