# Tests that start real node processes, and the harness that they stand on.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(troupe_cluster_support STATIC ${support_sources})
target_link_libraries(troupe_cluster_support PUBLIC troupe_testing troupe_bots)
add_dependencies(troupe_cluster_support troupe floor)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(cluster_tests ${test_sources})
target_link_libraries(cluster_tests PRIVATE troupe_cluster_support)
gtest_discover_tests(cluster_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 240)
