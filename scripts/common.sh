# Shared by the set-up scripts. Each of them fills a folder of the cache once and prints its path.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/regstream
mkdir -p "$cache"

die() {
	echo "regstream: $*" >&2
	exit 1
}

# need TOOL PURPOSE REMEDY
need() {
	command -v "$1" >/dev/null || die "$1 is needed to $2: $3"
}

# cached NAME FUNCTION: unless the cache has NAME, calls FUNCTION OUT SCRATCH and keeps OUT under that name.
# The folder appears by one rename, so an interrupted run leaves nothing half made. A second caller waits for the first.
cached() {
	local dir=$cache/$1
	[ -d "$dir" ] || { exec 9>"$dir.lock" && flock 9; }
	if [ ! -d "$dir" ]; then
		work=$(mktemp -d "$cache/tmp.XXXXXX")
		trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
		mkdir "$work/out" "$work/scratch"
		"$2" "$work/out" "$work/scratch" >&2
		mv "$work/out" "$dir"
	fi
	echo "$dir"
}

sha256() {
	sha256sum "$@" | cut -d' ' -f1
}

# licence_files FOLDER [FIND OPTIONS]: the licences and notices under it, in one order on every machine.
licence_files() {
	find "$@" -regextype posix-extended -type f -iregex '.*/((un)?licen[cs]e|copying|copyright|notice|patents)[^/]*' \
		! -name '*.go' ! -name '*.rs' | LC_ALL=C sort
}
