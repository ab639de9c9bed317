# Runs clcheck as shards under CTest, and merges them:
#   cmake -S . -B build -DCLCHECK=/path/to/clcheck -DSELECTOR=math && cd build && ctest -j4
cmake_minimum_required(VERSION 3.17)
project(shards NONE)
enable_testing()

set(SHARDS 4)
add_test(NAME clean COMMAND ${CMAKE_COMMAND} -E rm -rf runs)
foreach(shard RANGE 1 ${SHARDS})
  add_test(NAME shard${shard}
    COMMAND ${CLCHECK} run ${SELECTOR} --shard ${shard}/${SHARDS} --out runs/${shard})
  set_tests_properties(shard${shard} PROPERTIES DEPENDS clean SKIP_RETURN_CODE 77)
  list(APPEND shards shard${shard})
  list(APPEND directories runs/${shard})
endforeach()
add_test(NAME report COMMAND ${CLCHECK} report ${directories} --out runs/all)
set_tests_properties(report PROPERTIES DEPENDS "${shards}")
