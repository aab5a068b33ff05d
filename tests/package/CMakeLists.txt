add_test(NAME Package.Install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR})
set_tests_properties(Package.Install PROPERTIES TIMEOUT 120 LABELS package)

# Tests of the .deb. Each script runs in namespaces of its own: see sandbox.sh.
add_test(NAME Package.Build COMMAND cpack -D CPACK_DEBIAN_FILE_NAME=tested.deb
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
set_tests_properties(Package.Build PROPERTIES FIXTURES_SETUP package TIMEOUT 240 LABELS package)

foreach(name Program Examples Hosts Deployment Sdks)
  string(TOLOWER ${name} script)
  add_test(NAME Package.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sandbox.sh
    ${PROJECT_BINARY_DIR} ${script}.sh)
  set_tests_properties(Package.${name} PROPERTIES FIXTURES_REQUIRED package TIMEOUT 400 LABELS package)
endforeach()
set_tests_properties(Package.Examples PROPERTIES PROCESSORS 2)

# examples/loot on this build's library, for the SDK's tests to play.
set(loot ${PROJECT_SOURCE_DIR}/examples/loot)
set(CAPNPC_SRC_PREFIX ${loot})
capnp_generate_cpp(loot_schema loot_schema_header ${loot}/loot.capnp)
add_executable(loot_example ${loot}/main.cpp ${loot}/loot.cpp ${loot_schema})
set_target_properties(loot_example PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(loot_example SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(loot_example PRIVATE -O0)
target_link_libraries(loot_example PRIVATE troupe_cli)
