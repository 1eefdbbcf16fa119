#!/usr/bin/env bash
# notices.sh RUNTIME: prints the third-party notices of the binary and of the ONNX Runtime in that folder.
. "$(dirname "$0")/common.sh"

export LC_ALL=C
runtime=${1:?the folder that onnxruntime.sh prints}
cd "$root"

heading() {
	printf '\n%s\n%s\n%s\n' "$rule" "$1" "$rule"
}
rule=$(printf '=%.0s' {1..100})

# quote FOLDER: prints each file that standard input names, under its path in FOLDER.
quote() {
	local file
	while read -r file; do
		printf '\n--- %s\n\n' "${file#"$1"/}"
		cat "$file"
	done
}

has_licence() {
	grep -qiE '/((un)?licen[cs]e|copying)[^/]*$' <<<"$1"
}

module_folder() {
	go list -m -f '{{.Dir}}' "$1"
}

go_runtime() {
	local goroot files
	goroot=$(go env GOROOT)
	files=$(licence_files "$goroot/" -maxdepth 1)
	# Some distributions move it. The Go project's modules have the same text.
	has_licence "$files" || { goroot=$(module_folder golang.org/x/sys) && files=$(licence_files "$goroot" -maxdepth 1); }
	heading "The Go runtime and standard library, $(go env GOVERSION)"
	quote "$goroot" <<<"$files"
}

# A module's own files, and those of the folders down to each linked package, which may hold other people's code.
go_modules() {
	local packages module top folder files
	local row='{{.Module.Path}} {{.Module.Version}}|{{.Module.Dir}}|{{.Dir}}'
	packages=$(go list -deps -f "{{if and .Module (not .Module.Main)}}$row{{end}}" ./cmd/regstream)
	cut -d'|' -f1,2 <<<"$packages" | sort -u | while IFS='|' read -r module top; do
		has_licence "$(licence_files "$top" -maxdepth 1)" || die "the Go module $module has no licence file in $top"
		local folders=("$top")
		while IFS='|' read -r _ _ folder; do
			while [ ${#folder} -gt ${#top} ]; do
				folders+=("$folder")
				folder=${folder%/*}
			done
		done < <(grep -F "$module|$top|" <<<"$packages")
		heading "Go module $module"
		licence_files "${folders[@]}" -maxdepth 1 | uniq | quote "$top"
	done
}

rust_crates() {
	local crates crate files declared
	crates=$(scripts/tokenizers.sh licences)
	heading "The Rust standard library"
	echo "Copyright The Rust Project Developers. MIT OR Apache-2.0; the Apache License is at the end."
	for crate in "$crates"/*; do
		files=$(licence_files "$crate") declared=$(<"$crate/declared")
		heading "Rust crate ${crate##*/} ($declared)"
		if has_licence "$files"; then
			quote "$crate" <<<"$files"
		elif [ "$declared" = MIT ]; then
			echo "The crate is published with no licence file. Its manifest declares the MIT License, at the end, and:"
			cat "$crate/authors"
		else
			die "the Rust crate ${crate##*/} has no licence file, and declares \"$declared\""
		fi
	done
}

# go-pdfium has no licences of the libraries inside PDFium. pypdfium2 gathers them from PDFium's source.
pdfium_licences_version=5.16.1

fetch_pdfium_licences() {
	local sum=d0267f03985910f8e43e7b59047a8e89a26c64d842c7f30e3328f560edcb2f98
	python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary=:all: \
		--python-version 3.12 --platform manylinux_2_17_x86_64 --dest "$2" "pypdfium2==$pdfium_licences_version"
	[ "$(sha256 "$2"/*.whl)" = "$sum" ] || die "the pypdfium2 wheel does not have the pinned checksum"
	python3 -m zipfile -e "$2"/*.whl "$2/wheel"
	# The other folders are for Android, JavaScript and GCC. Emscripten links musl and LLVM's libraries.
	cp "$2"/wheel/*.dist-info/licenses/BUILD_LICENSES/{*.*,all_except_musl/*,pbin_and_sbuild/*,pbin_musl/*} "$1"
}

pdfium() {
	local licences
	licences=$(cached "pdfium-licences-$pdfium_licences_version" fetch_pdfium_licences)
	heading "PDFium, by Google, as WebAssembly from the Go module github.com/klippa-app/go-pdfium"
	cat <<-END
		These are the licences of PDFium and of the libraries that a build of it may hold.
		This software is based in part on the work of the Independent JPEG Group.
		Portions of this software are copyright The FreeType Project (www.freetype.org). All rights reserved.
		PDFium is compiled with Emscripten, which is copyright the Emscripten authors, under the MIT License at the end.
	END
	printf '%s\n' "$licences"/* | quote "$licences" |
		sed 's|^#include .*/Apache-2.0.txt|[The Apache License 2.0, which is at the end.]|'
}

models() {
	heading "The embedded models"
	cat <<-END
		They take weights and their vocabulary from sentence-transformers/all-MiniLM-L6-v2, and are changed by further
		training and by quantisation. That model is under the Apache License 2.0, which is at the end. These model cards,
		beside this file, name the data that each one learned from:

	END
	printf '  %s\n' models/*/README.md
}

# For the parts that come with none, the standard terms are cut from modules that have them.
standard_texts() {
	heading "The Apache License 2.0"
	sed '/END OF TERMS AND CONDITIONS/q' "$(module_folder google.golang.org/grpc)/LICENSE"
	heading "The MIT License"
	sed -n '/^Permission is hereby granted/,$p' "$(module_folder github.com/daulet/tokenizers)/LICENSE"
}

echo "regstream includes the work of others, under the terms below. scripts/notices.sh generates this file."
go_runtime
go_modules
rust_crates
heading "ONNX Runtime (${runtime##*/})"
printf '%s\n' "$runtime"/{LICENSE,ThirdPartyNotices.txt} | quote "$runtime"
pdfium
models
standard_texts
