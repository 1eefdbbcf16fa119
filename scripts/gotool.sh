#!/usr/bin/env bash
# Builds a Go tool, given as PACKAGE@VERSION, outside our module so that it adds nothing to go.mod.
. "$(dirname "$0")/common.sh"

tool=${1:?PACKAGE@VERSION}

build() {
	echo "building ${tool##*/} (once)"
	GOBIN=$1 go install "$tool"
}

need go "build ${tool##*/}" "install Go 1.26 or later (https://go.dev/dl)"
cached "${tool##*/}" build
