#!/usr/bin/env bash
# Takes ONNX Runtime's shared libraries from Microsoft's wheel. With the argument "gpu", from the CUDA build.
. "$(dirname "$0")/common.sh"

version=1.31.1 # internal/onnx/library.go names the same version
flavour=${1:-cpu}
arch=$(uname -m)

case "$(uname -s)-$arch-$flavour" in
Linux-x86_64-cpu) package=onnxruntime sum=1f3dea47f2f0e5117c2404cea7d21fd253ae7836a3bf167a501cdfbb2600d536 ;;
Linux-aarch64-cpu) package=onnxruntime sum=0b9a492176886992e0e875f06bc0367e333f5fff11711a2d642e18b02f3009cc ;;
Linux-x86_64-gpu) package=onnxruntime-gpu sum=05d548956197b9d01f59b625de740e0d6be3593f874e241a12dc0362650ecdf7 ;;
*) die "no $flavour build of ONNX Runtime is pinned for $(uname -s) on $arch: use Linux, or the Dockerfile" ;;
esac

fetch() {
	need python3 "fetch ONNX Runtime" "install Python 3 with pip (Debian: python3-pip)"
	python3 -m pip --version >/dev/null 2>&1 || die "pip is needed to fetch ONNX Runtime: install it (Debian: python3-pip)"
	echo "fetching $package $version (once)"
	# Only the C libraries are used, so the wheel's Python version need not be this machine's.
	python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary=:all: \
		--python-version 3.12 --platform "manylinux_2_28_$arch" --dest "$2" "$package==$version"
	[ "$(sha256 "$2"/*.whl)" = "$sum" ] || die "the $package $version wheel does not have the pinned checksum"
	python3 -m zipfile -e "$2"/*.whl "$2/wheel"
	cd "$2/wheel/onnxruntime"
	cp "capi/libonnxruntime.so.$version" "$1/libonnxruntime.so"
	cp LICENSE ThirdPartyNotices.txt "$1"
	if [ "$flavour" = gpu ]; then
		cp capi/libonnxruntime_providers_{shared,cuda}.so "$1"
	fi
	cd "$root"
}

cached "$package-$version" fetch
