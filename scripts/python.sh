#!/usr/bin/env bash
# Makes a Python environment: "client" (a Kafka client, for the tests), "training" (that, PyTorch and the linters)
# or "splitters" (other sentence splitters, to compare with).
. "$(dirname "$0")/common.sh"

name=${1:?client, training or splitters}
files=("$root/examples/python/requirements.txt")
if [ "$name" = training ]; then
	files+=("$root/training/requirements.txt")
elif [ "$name" = splitters ]; then
	files=("$root/bench/splitters.txt")
fi
need python3 "make the $name environment" "install Python 3.11 or later"
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || die "the $name environment needs Python 3.11 or later"
dir=$cache/python-$name-$({ python3 --version; cat "${files[@]}"; } | sha256 | cut -c1-12)

# An environment can't be moved into place, so a marker says that it is whole.
exec 9>"$dir.lock"
flock 9
if [ ! -e "$dir/whole" ]; then
	echo "installing the Python $name environment (once)" >&2
	python3 -m venv --clear "$dir" >/dev/null 2>&1 || die "Python's venv module is needed: install it (Debian: python3-venv)"
	"$dir/bin/pip" install --quiet --disable-pip-version-check --no-compile "${files[@]/#/--requirement=}" >&2
	touch "$dir/whole"
fi
echo "$dir"
