#!/usr/bin/env bash
# Builds libtokenizers.a from the Rust source in the daulet/tokenizers module, which go.sum pins.
. "$(dirname "$0")/common.sh"

module=github.com/daulet/tokenizers
# The module takes tiktoken-rs from git. This is the newest release with the same API (0.10 changes decode).
tiktoken=0.9.1

build() {
	need cargo "build the tokenizer library" "install Rust (https://rustup.rs)"
	echo "building libtokenizers $version (once, a few minutes)"
	go mod download "$module"
	cp -R "$(go list -m -f '{{.Dir}}' "$module")/." "$2"
	chmod -R u+w "$2"
	sed -i "s|^tiktoken-rs = .*|tiktoken-rs = \"=$tiktoken\"|" "$2/crates/tokenizers/Cargo.toml"
	# The module's Cargo.lock pins every other crate.
	cargo build --quiet --release --manifest-path "$2/Cargo.toml" --target-dir "$2/target" --package tokenizers-ffi
	cp "$2/target/release/libtokenizers_ffi.a" "$1/libtokenizers.a"
}

need go "build regstream" "install Go 1.26 or later (https://go.dev/dl)"
need gcc "link the tokenizer library" "install a C compiler (Debian: build-essential)"
need g++ "link the tokenizer library" "install a C++ compiler (Debian: build-essential)"
cd "$root"
version=$(go list -m -f '{{.Version}}' "$module")
cached "tokenizers-$version-$tiktoken" build
