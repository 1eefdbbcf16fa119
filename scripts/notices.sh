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
	packages=$(go list -deps -f '{{if and .Module (not .Module.Main)}}{{.Module.Path}} {{.Module.Version}}|{{.Module.Dir}}|{{.Dir}}{{end}}' ./cmd/regstream)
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

pdfium() {
	local folder
	folder=$(module_folder github.com/klippa-app/go-pdfium)
	heading "PDFium, by Google, as WebAssembly from the Go module github.com/klippa-app/go-pdfium"
	echo "The module's README says:"
	grep 'PDFium comes with.*Apache License 2\.0' "$folder/README.md" || die "go-pdfium no longer says that PDFium is under Apache-2.0"
	cat <<-END

		The Apache License is at the end. PDFium bundles other libraries, such as libjpeg-turbo, zlib and Little CMS.
		The module holds neither a full list of them nor their licences: see third_party in PDFium's source.
		This software is based in part on the work of the Independent JPEG Group.
	END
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
