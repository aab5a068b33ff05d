# Tests that kill, pause and cut off real nodes. docs/operate/failures.md states what they hold to.
add_executable(rigged_troupe rigged/main.cpp)
target_link_libraries(rigged_troupe PRIVATE troupe_cli)
target_compile_options(rigged_troupe PRIVATE -O0)

add_library(real_timers MODULE faketime/real_timers.cpp)
set_target_properties(real_timers PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(troupe_failure_support STATIC ${support_sources})
target_link_libraries(troupe_failure_support PUBLIC troupe_cluster_support troupe_admin)
add_dependencies(troupe_failure_support real_timers)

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

file(GLOB chaos_sources CONFIGURE_DEPENDS chaos/*.cpp)
add_executable(chaos ${chaos_sources})
target_link_libraries(chaos PRIVATE troupe_failure_support Boost::program_options)
foreach(store sqlite postgresql)
  add_test(NAME Chaos.${store} COMMAND chaos --seed 1 --seconds 20 --bots 40 --storm 200 --store ${store})
  set_tests_properties(Chaos.${store} PROPERTIES TIMEOUT 240 LABELS failures)
endforeach()
add_test(NAME Chaos.udp COMMAND chaos --udp --seed 2 --seconds 20 --bots 40 --storm 200 --store postgresql)
set_tests_properties(Chaos.udp PROPERTIES TIMEOUT 240 LABELS failures)
add_test(NAME Chaos.sample COMMAND chaos --game sample --seed 1 --seconds 20 --storm 100 --store postgresql)
set_tests_properties(Chaos.sample PROPERTIES TIMEOUT 400 LABELS failures)
# Beside other tests, sanitized nodes fall so far behind that the bots' requests time out.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitized")
  set_tests_properties(Chaos.sqlite Chaos.postgresql Chaos.udp Chaos.sample PROPERTIES RUN_SERIAL ON)
endif()
