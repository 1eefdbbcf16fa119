#!/usr/bin/env bash
# "stage VERSION" lays a release out in .build/stage. "dist VERSION" packs that and prints the archive's path.
# "install" copies it to $DESTDIR$PREFIX, and "uninstall" removes it from there. The Makefile runs each.
. "$(dirname "$0")/common.sh"

export LC_ALL=C
umask 022
cd "$root"
stage=.build/stage
version=${2:-}
flavour=cpu
[ "${GPU:-}" != 1 ] || flavour=gpu
declare -A completions=(
	[bash]=share/bash-completion/completions/regstream
	[zsh]=share/zsh/site-functions/_regstream
	[fish]=share/fish/vendor_completions.d/regstream.fish
)

lay_out() {
	local runtime shell doc=$stage/share/doc/regstream
	runtime=$(scripts/onnxruntime.sh "$flavour")
	rm -rf "$stage"
	mkdir -p "$stage"/{bin,lib/regstream,share/regstream/schemas} "$doc"
	# The build id depends on where the checkout is, through cgo's flags, so it is left out.
	go build -trimpath -buildvcs=false -ldflags "-s -w -buildid= -X main.version=$version" \
		-o "$stage/bin/regstream" ./cmd/regstream
	cp "$runtime"/*.so "$stage/lib/regstream"
	cp schemas/*.avsc "$stage/share/regstream/schemas"
	# The manual, with the files that it links to or runs its first commands on.
	cp --parents --recursive README.md CHANGELOG.md docs models/*/README.md schemas/*.avsc schemas/history deploy \
		examples/*.xml examples/*/*.{py,go,txt} examples/java/{pom.xml,src} testdata/{pages.jsonl,README.md} \
		pipeline/example_test.go internal/demo/*.txt internal/app/*/openapi.yaml internal/page/risk/register.csv \
		training/regstream_training/ontology.json "$doc"
	scripts/notices.sh "$runtime" >"$doc/THIRD-PARTY-NOTICES.txt"
	for shell in "${!completions[@]}"; do
		mkdir -p "$(dirname "$stage/${completions[$shell]}")"
		"$stage/bin/regstream" completion "$shell" >"$stage/${completions[$shell]}"
	done
	chmod -R u=rwX,go=rX,a-s "$stage"
}

staged_files() {
	find "$stage" -type f ! -name SHA256SUMS -printf '%P\n' | sort
}

pack() {
	local name time
	name=regstream-${version//[^A-Za-z0-9.+_-]/-}-linux-$(go env GOARCH)
	[ "$flavour" = cpu ] || name+=-gpu
	time=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || echo 0)}
	staged_files | (cd "$stage" && xargs -d '\n' sha256sum >SHA256SUMS)
	mkdir -p dist
	tar --create --format=ustar --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$time" \
		--directory="$stage" --transform="s|^\.|$name|" . | gzip --no-name >"$stage.tar.gz"
	mv "$stage.tar.gz" "dist/$name.tar.gz"
	(cd dist && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
	echo "dist/$name.tar.gz"
}

destination() {
	[ -n "${PREFIX=/usr/local}" ] || die "PREFIX is empty: name a folder, such as PREFIX=\$HOME/.local"
	# Only bash expands the tilde in PREFIX=~/.local.
	echo "${DESTDIR:-}${PREFIX/#\~\//"$HOME"/}"
}

copy_in() {
	local prefix file
	prefix=$(destination)
	# install replaces a file and does not write into it, so a running service is unharmed.
	staged_files | while read -r file; do
		install -D --mode="$(stat --format=%a "$stage/$file")" -- "$stage/$file" "$prefix/$file" ||
			die "can't install into $prefix: choose another PREFIX, such as \$HOME/.local"
	done
	echo "installed $prefix/bin/regstream"
}

remove() {
	local prefix path
	prefix=$(destination)
	for path in {bin,lib,share,share/doc}/regstream "${completions[@]}"; do
		rm -rf -- "${prefix:?}/$path"
	done
}

case ${1:-} in
stage) lay_out ;;
dist) pack ;;
install) copy_in ;;
uninstall) remove ;;
*) die "usage: release.sh stage|dist|install|uninstall [VERSION]" ;;
esac
