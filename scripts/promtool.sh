#!/usr/bin/env bash
# Finds promtool, or unpacks it from Debian's prometheus package, which would start a server if it were installed.
. "$(dirname "$0")/common.sh"

unpack() {
	command -v apt-get >/dev/null || die "promtool is needed to check the alert rules: install Prometheus"
	(cd "$2" && { apt-get download -qq prometheus 2>/dev/null || { apt-get update -qq && apt-get download -qq prometheus; }; })
	dpkg-deb --extract "$2"/prometheus_*.deb "$2/files"
	cp "$2/files/usr/bin/promtool" "$1"
}

if command -v promtool >/dev/null; then
	dirname "$(command -v promtool)"
else
	cached promtool unpack
fi
