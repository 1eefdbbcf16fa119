#!/usr/bin/env bash
# Builds libtokenizers.a from the Rust source in the daulet/tokenizers module, which go.sum pins.
# With the argument "licences", gathers those of its crates instead.
. "$(dirname "$0")/common.sh"

module=github.com/daulet/tokenizers
# The module takes tiktoken-rs from git. This is the newest release with the same API (0.10 changes decode).
tiktoken=0.9.1
crates=${CARGO_HOME:-$HOME/.cargo}/registry/src

# prepare FOLDER: a copy of the source that cargo can work in.
prepare() {
	need cargo "build the tokenizer library and list its crates" "install Rust (https://rustup.rs)"
	go mod download "$module"
	cp -R "$(go list -m -f '{{.Dir}}' "$module")/." "$1"
	chmod -R u+w "$1"
	# The module's Cargo.lock pins every other crate.
	sed -i "s|^tiktoken-rs = .*|tiktoken-rs = \"=$tiktoken\"|" "$1/crates/tokenizers/Cargo.toml"
}

build() {
	prepare "$2"
	echo "building libtokenizers $version (once, a few minutes)"
	# Panic messages name their source files, which would put this machine's paths in the binary.
	cargo build --quiet --release --manifest-path "$2/Cargo.toml" --target-dir "$2/target" --package tokenizers-ffi \
		--config "build.rustflags=['--remap-path-prefix=$2=.', '--remap-path-prefix=$crates=crates']"
	cp "$2/target/release/libtokenizers_ffi.a" "$1/libtokenizers.a"
}

# A folder for each crate that is linked, with its licence files and what its manifest declares. Nothing is compiled.
licences() {
	local name release declared sources
	prepare "$2"
	cargo tree --quiet --manifest-path "$2/Cargo.toml" --package tokenizers-ffi --edges normal,no-proc-macro \
		--prefix none --no-dedupe --format '{p} {l}' | grep -v '^tokenizers-ffi ' | sort -u >"$2/linked"
	while read -r name release declared; do
		name=$name-${release#v}
		sources=("$crates"/*/"$name")
		[ -d "${sources[0]}" ] || die "cargo did not unpack $name into $crates"
		mkdir "$1/$name"
		echo "$declared" >"$1/$name/declared"
		awk '/^authors = /, /\]$/' "${sources[0]}/Cargo.toml" >"$1/$name/authors"
		# Below the top too: onig_sys holds Oniguruma, and regex-syntax Unicode's tables.
		(cd "${sources[0]}" && licence_files . | xargs -r -d '\n' cp --parents -t "$1/$name")
	done <"$2/linked"
}

need go "build regstream" "install Go 1.26 or later (https://go.dev/dl)"
need gcc "link the tokenizer library" "install a C compiler (Debian: build-essential)"
need g++ "link the tokenizer library" "install a C++ compiler (Debian: build-essential)"
cd "$root"
version=$(go list -m -f '{{.Version}}' "$module")
if [ "${1:-}" = licences ]; then
	cached "tokenizers-licences-$version-$tiktoken" licences
else
	cached "tokenizers-$version-$tiktoken" build
fi
