# For add_subdirectory(clcheck/ffi): builds clcheck with cargo, and defines the targets that
# find_package(clcheck) would.
cmake_minimum_required(VERSION 3.12)
project(clcheck NONE)

set(CLCHECK_BUILT "" CACHE PATH "A finished cargo build to use, such as target/release")
set(build_step "")
if(NOT CLCHECK_BUILT)
  find_program(CLCHECK_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
  set(CLCHECK_BUILT "${PROJECT_BINARY_DIR}/cargo/release")
  set(build_step COMMAND "${CLCHECK_CARGO}" build --release --locked
    --manifest-path "${PROJECT_SOURCE_DIR}/../Cargo.toml" --target-dir "${PROJECT_BINARY_DIR}/cargo")
endif()

set(_clcheck_prefix "${PROJECT_BINARY_DIR}/prefix")
file(MAKE_DIRECTORY "${_clcheck_prefix}/include")
add_custom_target(clcheck_build ALL ${build_step}
  COMMAND sh "${PROJECT_SOURCE_DIR}/install.sh" "${CLCHECK_BUILT}" "${_clcheck_prefix}"
  BYPRODUCTS "${_clcheck_prefix}/lib/libclcheck.a" "${_clcheck_prefix}/lib/libclcheck.so.1"
  VERBATIM)

include("${PROJECT_SOURCE_DIR}/clcheck-config.cmake")
foreach(target clcheck shared cli)
  add_dependencies(clcheck::${target} clcheck_build)
endforeach()
