# Tests that kill, pause and cut off real nodes. docs/failures.md states what they hold to.
add_executable(rigged_troupe rigged/main.cpp)
target_link_libraries(rigged_troupe PRIVATE troupe_cli)
target_compile_options(rigged_troupe PRIVATE -O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(troupe_failure_support STATIC ${support_sources})
target_link_libraries(troupe_failure_support PUBLIC troupe_cluster_support troupe_admin)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(failure_tests ${test_sources})
target_link_libraries(failure_tests PRIVATE troupe_failure_support)
set_target_properties(failure_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(failure_tests rigged_troupe)

# Where a time is itself the promise, the test has the machine to itself.
gtest_discover_tests(failure_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  TEST_FILTER "-Timed*" PROPERTIES TIMEOUT 600 LABELS failures)
gtest_discover_tests(failure_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  TEST_FILTER "Timed*" PROPERTIES TIMEOUT 600 LABELS failures RUN_SERIAL ON)

add_executable(chaos chaos/main.cpp chaos/mischief.cpp)
target_link_libraries(chaos PRIVATE troupe_failure_support Boost::program_options)
foreach(store sqlite postgresql)
  add_test(NAME Chaos.${store} COMMAND chaos --seed 1 --seconds 20 --bots 40 --store ${store})
  set_tests_properties(Chaos.${store} PROPERTIES TIMEOUT 240 LABELS failures)
endforeach()
