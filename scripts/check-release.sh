#!/usr/bin/env bash
# check-release.sh ARCHIVE VERSION: runs the demo from the archive, and from an installation out of a clone, as a
# user would who has nothing else. The clone has only what is committed.
. "$(dirname "$0")/common.sh"

archive=$(realpath "${1:?the archive}")
version=${2:?its version}
name=$(basename "$archive" .tar.gz)
# Not in TMPDIR, which another user may be unable to enter.
work=$(mktemp -d /tmp/regstream-release.XXXXXX)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"

if [ "$(id -u)" = 0 ]; then
	offline=(unshare --net)
	user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
else
	offline=(unshare --net --map-current-user --keep-caps)
	user=(setpriv --inh-caps=-all --ambient-caps=-all)
fi
# shellcheck disable=SC2016
offline+=(sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"' sh)
if ! reason=$("${offline[@]}" true 2>&1); then
	echo "NOT CHECKED: running with no network, which can't be cut off here ($reason)"
	offline=()
fi

# bare [VARIABLE=VALUE]... PROGRAM ARGUMENT...: not as root, with only loopback, and with no other program to call.
bare() {
	timeout 120 "${offline[@]}" "${user[@]}" env -i PATH=/nonexistent ORT_DISABLE_TELEMETRY=1 "$@"
}

demo() {
	local out
	out=$(bare "$@" demo 2>&1) || die "$* demo failed: $out"
	grep -q 'prohibition' <<<"$out" && grep -q 'shall not open or maintain an anonymous' <<<"$out" ||
		die "$* demo did not print its snippets: $out"
}

echo "the archive"
install -m 644 "$archive" "$archive.sha256" .
sha256sum --check --quiet "$name.tar.gz.sha256"
mkdir -m 777 "un packed"
"${user[@]}" tar -xzf "$name.tar.gz" -C "un packed"
[ "$(ls -A "un packed")" = "$name" ] || die "the archive's top level is not the one folder $name"
top="$work/un packed/$name"
(cd "$top" && sha256sum --check --quiet SHA256SUMS)
diff <(cut -c67- "$top/SHA256SUMS") <(find "$top" -type f ! -name SHA256SUMS -printf '%P\n' | LC_ALL=C sort) ||
	die "SHA256SUMS does not list every file"
for file in share/regstream/schemas/snippet.avsc share/bash-completion/completions/regstream; do
	[ -s "$top/$file" ] || die "the archive has no $file"
done
for part in "The Go runtime" "Go module github.com/twmb/franz-go" "Rust crate tokenizers-" "ONNX Runtime" "PDFium" \
	"--- "{pdfium,freetype,libjpeg_turbo,libopenjpeg,lcms,zlib,agg23,icu} "The embedded models"; do
	grep -q "^$part" "$top/share/doc/regstream/THIRD-PARTY-NOTICES.txt" || die "the notices leave out: $part"
done
grep -rHoP --include='*.md' '\]\(\K[^):#]+(?=[)#])' "$top/share/doc/regstream" | while IFS=: read -r page link; do
	[ -e "$(dirname "$page")/$link" ] || die "$page links to $link, which the archive lacks"
done
! grep -qF "$(go env GOMODCACHE)" "$top/bin/regstream" || die "the binary holds paths of this machine"
chmod -R a-w "un packed"
ln -s "$top/bin/regstream" link
[ "$(bare ./link --version)" = "regstream version $version" ] || die "the binary's version is not $version"
demo HOME="$top" ./link

echo "make install, from a clone"
prefix="$work/pre fix"
git -c advice.detachedHead=false clone --quiet --depth 1 "file://$root" clone
make --silent --directory=clone install PREFIX="$prefix" DESTDIR= VERSION="$version"
rm -rf clone
if [ -z "$(git -C "$root" status --porcelain)" ]; then
	(cd "$prefix" && sha256sum --check --quiet "$top/SHA256SUMS") ||
		die "one commit, built in two folders, gave different files"
else
	echo "NOT CHECKED: that the clone builds the same files, because this checkout has uncommitted changes"
fi
demo "$prefix/bin/regstream"

# The demo above proves the installed library only if no other one can be found.
mv "$prefix/lib/regstream" hidden
out=$(bare "$prefix/bin/regstream" demo 2>&1) && die "the demo ran without the installed ONNX Runtime"
grep -q 'libonnxruntime.so is in none of' <<<"$out" ||
	die "without ONNX Runtime, the demo failed for another reason: $out"
mv hidden "$prefix/lib/regstream"

make --silent --directory="$root" uninstall PREFIX="$prefix" DESTDIR=
left=$(find "$prefix" ! -type d)
[ -z "$left" ] || die "make uninstall left $left"
echo "the release works"
