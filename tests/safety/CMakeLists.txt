# Tests of what strangers, the backend and operators may and may not do to real nodes.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(safety_tests ${sources})
target_link_libraries(safety_tests PRIVATE troupe_failure_support troupe_admin)
set_target_properties(safety_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

gtest_discover_tests(safety_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  TEST_FILTER "-Timed*" PROPERTIES TIMEOUT 240 LABELS safety)
gtest_discover_tests(safety_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  TEST_FILTER "Timed*" PROPERTIES TIMEOUT 240 LABELS safety RUN_SERIAL ON)
