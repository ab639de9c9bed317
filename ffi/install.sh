#!/bin/sh
# Lays out the binary, both libraries, the headers and the package files.
# Usage: install.sh BUILT PREFIX, where BUILT is a folder of cargo's such as target/release.
# BINUTILS is the prefix of a cross toolchain's programs, such as aarch64-linux-gnu-.
set -eu
built=$1 prefix=$2 here=$(dirname "$0")
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$here/../Cargo.toml")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A Rust archive also defines fmod, rint, sqrt and more, and would replace those of a harness's
# libm. Linked into one object first, it can keep all but the exports to itself.
exports=$(grep -o 'clcheck_[a-z_]*(' "$here/clcheck.h" | tr -d '(' | sort -u)
# shellcheck disable=SC2046,SC2086
"${BINUTILS-}ld" -r --gc-sections --force-group-allocation $(printf -- '-u %s ' $exports) \
    "$built/deps/libclcheck.a" -o "$work/clcheck.o"
"${BINUTILS-}objcopy" --wildcard --keep-global-symbol='clcheck_*' --strip-unneeded \
    --remove-section=.llvmbc --remove-section=.llvmcmd "$work/clcheck.o"
"${BINUTILS-}ar" rcsD "$work/libclcheck.a" "$work/clcheck.o"

for file in clcheck.pc clcheck-config-version.cmake; do
    sed "s/@VERSION@/$version/" "$here/$file.in" >"$work/$file"
done
install -C -D "$built/clcheck" "$prefix/bin/clcheck"
install -C -D "$built/deps/libclcheck.so" "$prefix/lib/libclcheck.so.1"
ln -sf libclcheck.so.1 "$prefix/lib/libclcheck.so"
install -C -D -m 644 -t "$prefix/lib" "$work/libclcheck.a"
install -C -D -m 644 -t "$prefix/include" "$here/clcheck.h" "$here/clcheck_cts.hpp"
install -C -D -m 644 -t "$prefix/lib/pkgconfig" "$work/clcheck.pc"
install -C -D -m 644 -t "$prefix/lib/cmake/clcheck" \
    "$here/clcheck-config.cmake" "$work/clcheck-config-version.cmake"
install -C -D -m 644 -t "$prefix/share/doc/clcheck" "$here"/../LICENSE-* "$here/../README.md"
