add_executable(floor floor.cpp)
target_link_libraries(floor PRIVATE troupe_bots)

add_executable(colyseus_load EXCLUDE_FROM_ALL colyseus/load.cpp)
target_link_libraries(colyseus_load PRIVATE troupe_bots)

# Google Benchmark is linked by name, so that only those who build this need to have it.
file(GLOB micro_sources CONFIGURE_DEPENDS micro/*.cpp)
add_executable(microbench EXCLUDE_FROM_ALL ${micro_sources})
target_link_libraries(microbench PRIVATE troupe_bots benchmark_main benchmark)
target_compile_definitions(microbench PRIVATE TROUPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
