#!/usr/bin/env bash
# Records what a release stores, for internal/systemtest/upgrade_test.go: record.sh PATH/TO/regstream NAME
set -euo pipefail
regstream=$(realpath "$1") name=$2
cd "$(dirname "$0")"
stored=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$stored"' EXIT
export REGSTREAM_BROKERS=127.0.0.77:18478 REGSTREAM_HTTP=off REGSTREAM_FETCH_ALLOW=127.0.0.77 REGSTREAM_ASSEMBLE_QUIET=1h

python3 -m http.server --bind 127.0.0.77 --directory site 18477 &
"$regstream" broker --listen "$REGSTREAM_BROKERS" --data "$stored/broker" &
broker=$!
"$regstream" run &
service=$!

"$regstream" publish --id MAV/14 notice.txt
"$regstream" publish --id MAV/mistyped --published-at 2062-03-01 notice.txt
"$regstream" feed --once --state "$stored/feed-state.db" feeds.yaml
head -n 1 waiting.jsonl | "$regstream" publish -
until "$regstream" status MAV/waiting && "$regstream" status MAV/circular-3 | grep -q revision; do sleep 1; done
sleep 5
kill "$service" && wait "$service"
# This one is in the pages topic, and has not been read.
"$regstream" publish --id MAV/unread site/circular.txt
kill "$broker" && wait "$broker"
tar -C "$stored" --owner=0 --group=0 -czf "$name.tar.gz" .
