# Defines clcheck::clcheck (the static library), clcheck::shared and clcheck::cli.
if(TARGET clcheck::clcheck)
  return()
endif()
if(NOT _clcheck_prefix)
  get_filename_component(_clcheck_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
endif()

add_library(clcheck::clcheck STATIC IMPORTED GLOBAL)
set_target_properties(clcheck::clcheck PROPERTIES
  IMPORTED_LOCATION "${_clcheck_prefix}/lib/libclcheck.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_clcheck_prefix}/include"
  INTERFACE_LINK_LIBRARIES "-pthread;${CMAKE_DL_LIBS};m")

add_library(clcheck::shared SHARED IMPORTED GLOBAL)
set_target_properties(clcheck::shared PROPERTIES
  IMPORTED_LOCATION "${_clcheck_prefix}/lib/libclcheck.so.1"
  IMPORTED_SONAME libclcheck.so.1
  INTERFACE_INCLUDE_DIRECTORIES "${_clcheck_prefix}/include")

add_executable(clcheck::cli IMPORTED GLOBAL)
set_target_properties(clcheck::cli PROPERTIES IMPORTED_LOCATION "${_clcheck_prefix}/bin/clcheck")
unset(_clcheck_prefix)
