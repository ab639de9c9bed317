#!/bin/sh
# Runs the binaries of `./dev.sh dist` under qemu-user. Usage: emulate.sh target/dist/clcheck-VERSION
set -eu
native=$1-x86_64-unknown-linux-gnu/bin/clcheck
arm64=$1-aarch64-unknown-linux-gnu/bin/clcheck
armv7=$1-armv7-unknown-linux-gnueabihf/bin/clcheck

digests=$(
    "$native" selftest
    qemu-aarch64 -cpu cortex-a53 -L /usr/aarch64-linux-gnu "$arm64" selftest
    qemu-arm -L /usr/arm-linux-gnueabihf "$armv7" selftest
)
echo "$digests"
[ "$(echo "$digests" | uniq -c | awk '{ print $1 }')" = 3 ]

# Usage: unpack_pocl ARCHITECTURE TRIPLE. Puts Debian's PoCL and its dependencies under $root.
unpack_pocl() {
    [ ! -x "$root/host/ld" ] || return 0
    mkdir -p "$root/apt/lists/partial" "$root/apt/archives/partial" "$root/host"
    : >"$root/apt/status"
    apt="apt-get -qq -o APT::Architecture=$1 -o APT::Architectures=$1 -o Debug::NoLocking=1
        -o Dir::State=$root/apt -o Dir::State::status=$root/apt/status -o Dir::Cache=$root/apt"
    $apt update
    $apt install --download-only --no-install-recommends pocl-opencl-icd
    for package in "$root"/apt/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
    # PoCL links each kernel with `ld`, which runs natively.
    libraries=$(dirname "$("$2-gcc" -print-libgcc-file-name)")
    printf '#!/bin/sh\nexec %s-ld -L%s -L/usr/%s/lib "$@"\n' "$2" "$libraries" "$2" >"$root/host/ld"
    chmod +x "$root/host/ld"
}

# Usage: run_on_pocl ARCHITECTURE TRIPLE EMULATOR BINARY SELECTOR...
run_on_pocl() {
    root=$PWD/target/drivers/pocl-$1
    unpack_pocl "$1" "$2"
    library=$root/usr/lib/$2/libpocl.so.2 emulator=$3 binary=$4
    shift 4
    PATH=$root/host:$PATH COMPILER_PATH=$root/host POCL_CACHE_DIR=$root/cache \
        $emulator -L "$root" "$binary" run "$@" --in-process --widths 1,4 --library "$library" --timeout 1200
}

shift
[ $# -gt 0 ] || set -- features.images extensions.required device.profile spirv.decorate.cpacked \
    math.pow.float.accuracy math.exp.float.accuracy relaxed.exp.float relational.bitselect.float \
    integer.mad_sat.long common.sign.float geometric.dot.float convert.int_sat.float \
    half.vstore_half_rtz.double api.context.queries buffer.copy_rect event.user.queries kernel.barrier.local \
    kernel.sizeof.addresses atomic.global.add.int compiler.preprocessor.macros
run_on_pocl arm64 aarch64-linux-gnu "qemu-aarch64 -cpu cortex-a53" "$arm64" "$@"
run_on_pocl armhf arm-linux-gnueabihf qemu-arm "$armv7" "$@"
