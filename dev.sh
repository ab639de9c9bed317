#!/bin/sh
# Builds, runs, tests and packages clcheck. Each command installs its missing dependencies: Debian packages
# system-wide, and everything else under target/.
set -eu
caller=$PWD
cd "$(dirname "$0")"
PATH=$PATH:$HOME/.cargo/bin

print_usage() {
    cat >&2 <<EOF
Usage: ./dev.sh run [ARGUMENT...]   Build, and run checks on this machine's driver or on a CPU driver
       ./dev.sh shell               The same set-up, in a shell that has clcheck on its PATH
       ./dev.sh test [--quick]      Format, lint and test; --quick samples the integration tests
       ./dev.sh install PREFIX      Install the binary, libraries, headers and package files
       ./dev.sh dist [TARGET...]    Make target/dist/clcheck-VERSION-TARGET.tar.gz
       ./dev.sh emulate             Make the archives, run the Arm binaries under qemu-user,
                                    and check that the code compiles for musl and Android
EOF
    exit 2
}

run_as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_debian() {
    missing=$(for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || echo "$package"
    done)
    [ -n "$missing" ] || return 0
    echo "Installing" $missing >&2
    run_as_root apt-get update -qq
    run_as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null
}

# Usage: install_pypi DIRECTORY PACKAGE...
install_pypi() {
    directory=$1
    shift
    python3 -c 'import ensurepip' 2>/dev/null || install_debian python3-venv
    python3 -m venv "$directory"
    "$directory/bin/pip" install --quiet --disable-pip-version-check "$@"
}

intel=$PWD/target/drivers/intel
install_intel() {
    vendors=$intel/etc/OpenCL/vendors
    ! grep -qs "$(realpath -m "$intel")" "$vendors"/*.icd || return 0
    install_pypi "$intel" intel-opencl-rt==2026.2.1 intel-cmplr-lib-rt==2026.2.1
    # The package's ICD files contain a path on the machine that built it.
    rm -f "$vendors"/*.icd
    realpath "$intel/lib/libintelocl.so" >"$vendors/intel.icd"
}

build_release() {
    command -v cc >/dev/null || install_debian gcc libc6-dev
    cargo build --release --locked
}

baseline=
use_cpu_driver() {
    echo "This machine has no OpenCL device, so a CPU driver is used; ./dev.sh shell sets it up for other commands" >&2
    if [ "$(uname -m)" = x86_64 ]; then
        install_intel
        export OCL_ICD_VENDORS="$intel/etc/OpenCL/vendors" LD_LIBRARY_PATH="$intel/lib"
        baseline=$PWD/tests/baselines/intel
        # Its math library has different code and faults for each instruction set.
        if grep -qw avx512f /proc/cpuinfo; then isa=avx512; else isa=avx2; fi
    else
        install_debian pocl-opencl-icd
    fi
}

# Takes the arguments of `clcheck run`.
prepare_environment() {
    build_release
    PATH=$PWD/target/release:$PATH
    case $* in
    *--library*) ;;
    *) clcheck doctor 2>&1 | grep -q 'device 0:' || use_cpu_driver ;;
    esac
    cd "$caller"
}

# The test name filters of `test --quick`: the fast modules, and the injected faults of two
# runtime suites and of the sweep.
quick_tests='baselines:: coverage:: doctor:: expect:: offline:: parsers:: reports:: reproducer:: usage::
    detects_api_faults detects_buffer_faults values::detects_output_faults isolation:: --skip independent_of_worker_count'

# Usage: run_tests [--quick]
run_tests() {
    install_debian g++ make cmake pkg-config parallel libxml2-utils libmpfr-dev libclang-dev spirv-tools \
        clang-15 llvm-spirv-15 ocl-icd-opencl-dev pocl-opencl-icd mesa-opencl-icd oclgrind
    install_intel
    cargo fmt --check
    cargo check --locked
    # Lints link nothing, so an empty archive suffices.
    echo '!<arch>' >target/empty.a
    CLCHECK_OPENCL_ARCHIVE=$PWD/target/empty.a cargo clippy --all-targets --all-features -- -D warnings
    if [ $# = 0 ]; then
        cargo test --features bindgen
    else
        # The same features, so that both tiers share one build.
        cargo test --features bindgen --lib
        cargo test --features bindgen --test suite -- $quick_tests
    fi
}

has_std() {
    [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# Usage: run_cross_cargo TARGET ARGUMENT...
# Finds a toolchain that has the target's standard library, or else its source.
run_cross_cargo() {
    has_std "$1" || rustup target add "$1" 2>/dev/null || true
    if ! has_std "$1" && command -v micromamba >/dev/null; then
        rust=$PWD/target/tools/rust
        [ -d "$rust" ] || micromamba create --yes --quiet --prefix "$rust" --channel conda-forge \
            rust=1.94.0 rust-src=1.94.0 rust-std-aarch64-unknown-linux-gnu=1.94.0
        PATH=$rust/bin:$PATH
    fi
    if ! has_std "$1"; then
        export RUSTC_BOOTSTRAP=1
        set -- "$@" -Zbuild-std=std,panic_abort
    fi
    target=$1
    shift
    cargo "$@" --locked --target "$target${glibc-}" --target-dir target/cross
}

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

# The binary aborts on a panic, so it needs no unwind tables. A driver's backtrace() still reads
# .eh_frame_hdr, and stops if it is zeroed.
drop_unwind_tables() {
    "$triple-objdump" -h "$1" | grep -q eh_frame_hdr || return 0
    head -c 8 /dev/zero >target/dist/zeros
    "$triple-objcopy" -R .eh_frame -R .gcc_except_table --update-section .eh_frame_hdr=target/dist/zeros "$1"
}

package_target() (
    target=$1 name=clcheck-$version-$1
    case $target in
    x86_64-*) triple=x86_64-linux-gnu ;;
    aarch64-*) triple=aarch64-linux-gnu ;;
    armv7-*) triple=arm-linux-gnueabihf ;;
    *) print_usage ;;
    esac
    command -v "$triple-ld" >/dev/null || install_debian "binutils-$(echo "$triple" | tr _ -)"
    # zig links against the symbols of an old glibc, so that old boards can run the result.
    glibc=.2.17
    run_cross_cargo "$target" zigbuild --release
    rm -rf "target/dist/$name"
    BINUTILS=$triple- ffi/install.sh "target/cross/$target/release" "target/dist/$name"

    binary=target/dist/$name/bin/clcheck
    run_cross_cargo "$target" zigbuild --profile dist --bin clcheck
    cp "target/cross/$target/dist/clcheck" "$binary"
    drop_unwind_tables "$binary"
    [ "$(wc -c <"$binary")" -le $((5 << 20)) ] || { echo "$binary is over 5 MiB" >&2 && exit 1; }
    tar -C target/dist --owner=0 --group=0 -czf "target/dist/$name.tar.gz" "$name"
    echo "target/dist/$name.tar.gz"
)

package_targets() {
    zig=$PWD/target/tools/zig
    [ -x "$zig/bin/cargo-zigbuild" ] || install_pypi "$zig" ziglang==0.17.1 cargo-zigbuild==0.24.1
    PATH=$zig/bin:$PATH
    [ $# -gt 0 ] || set -- x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu armv7-unknown-linux-gnueabihf
    for target; do package_target "$target"; done
}

run_emulated() {
    package_targets
    install_debian qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
    tests/emulate.sh "target/dist/clcheck-$version"
    for target in aarch64-unknown-linux-musl aarch64-linux-android; do
        (run_cross_cargo "$target" check)
    done
}

command=${1-}
[ $# = 0 ] || shift
case $command in
run)
    prepare_environment "$@"
    exec clcheck run ${baseline:+--baseline "$baseline.csv" --baseline "$baseline-$isa.csv"} "$@"
    ;;
shell)
    prepare_environment
    exec "${SHELL:-sh}"
    ;;
test)
    case $* in
    '' | --quick) run_tests "$@" ;;
    *) print_usage ;;
    esac
    ;;
install)
    [ $# = 1 ] || print_usage
    build_release
    ffi/install.sh target/release "$(cd "$caller" && realpath -m "$1")"
    ;;
dist) package_targets "$@" ;;
emulate) run_emulated ;;
*) print_usage ;;
esac
