#!/usr/bin/env bash
# Builds the Java example, for the tests. It is built again only when its sources or the schemas change.
. "$(dirname "$0")/common.sh"

cd "$root"
sources=(examples/java/pom.xml examples/java/src/main/java/example/*.java schemas/*.avsc)

build() {
	need mvn "build the Java example" "install Maven (Debian: maven)"
	echo "building the Java example (once)"
	# The history comes too, since the plugin must pass over it in a user's checkout.
	cp --parents --recursive "${sources[@]}" schemas/history "$2"
	mvn --quiet --batch-mode --file "$2/examples/java/pom.xml" compile
	mv "$2"/examples/java/target/{classes,dependency} "$1"
}

need java "run the Java example" "install Java 17 or later (Debian: default-jdk-headless)"
cached "java-example-$(cat "${sources[@]}" | sha256 | cut -c1-12)" build
