find_package(GTest REQUIRED)
include(GoogleTest)

add_library(troupe_testing INTERFACE)
target_include_directories(troupe_testing INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(troupe_testing INTERFACE
  TROUPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TROUPE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
# Test code builds twice as fast unoptimized. The code under test stays optimized.
target_compile_options(troupe_testing INTERFACE -O0)
target_link_libraries(troupe_testing INTERFACE GTest::gmock GTest::gtest_main)

# troupe_tests(FOLDER LIBRARY...) makes the program <folder>_tests.
function(troupe_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE troupe_testing ${ARGN})
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
      PROPERTIES TIMEOUT 240)
  endif()
endfunction()

foreach(layer core grid combat value lua content net bots)
  troupe_tests(${layer} troupe_${layer})
endforeach()
troupe_tests(world troupe_world troupe_rehearsal)
troupe_tests(battle troupe_battle troupe_rehearsal)
troupe_tests(room troupe_world)
troupe_tests(script troupe_script troupe_rehearsal)
troupe_tests(store troupe_store)
troupe_tests(actors troupe_actors troupe_world troupe_battle)
troupe_tests(cli troupe_cli)

# The C# SDK's tests, on each of its runtimes.
foreach(runtime Mono Aot Dotnet)
  string(TOLOWER ${runtime} mode)
  add_test(NAME CSharp.${runtime} COMMAND ${PROJECT_SOURCE_DIR}/csharp/Tests~/run --${mode})
  set_tests_properties(CSharp.${runtime} PROPERTIES TIMEOUT 400 SKIP_RETURN_CODE 77 PROCESSORS 2
    ENVIRONMENT TROUPE_PROGRAM=$<TARGET_FILE:troupe>)
endforeach()

add_test(NAME Docs.CppReference COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-cpp-reference)

add_subdirectory(cluster)
add_subdirectory(failures)
add_subdirectory(package)
add_subdirectory(fuzz)
add_subdirectory(safety)
add_subdirectory(travel)
