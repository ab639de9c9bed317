#!/bin/sh
# An offline compiler with the CTS's interface, from OpenCL C to SPIR-V.
set -e
source=${2#--source=} output=${3#--output=}
grep -q '^CL_DEVICE_IL_VERSION="SPIR-V_1.0' "${4#--cl-device-info=}"
shift $(($# > 4 ? 5 : 4))
clang-15 -c -target spir64 -emit-llvm -Xclang -no-opaque-pointers -O0 "$@" "$source" -o "$output.bc"
llvm-spirv-15 "$output.bc" -o "$output"
rm "$output.bc"
