#!/usr/bin/env bash
# Fetches the jars of Apache Kafka's broker, for the tests.
. "$(dirname "$0")/common.sh"

fetch() {
	need mvn "fetch Apache Kafka" "install Maven (Debian: maven)"
	echo "fetching Apache Kafka (once)"
	mvn --quiet --batch-mode --file "$root/scripts/kafka-pom.xml" dependency:copy-dependencies -DoutputDirectory="$1"
}

need java "run Apache Kafka" "install Java 17 or later (Debian: default-jre-headless)"
cached "kafka-$(sha256 "$root/scripts/kafka-pom.xml" | cut -c1-12)" fetch
