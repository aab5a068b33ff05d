cmake_minimum_required(VERSION 3.25)
project(loot LANGUAGES CXX)
find_package(troupe 0.1 REQUIRED)

troupe_add_schema(loot_schema loot.capnp)
add_library(loot_rules loot.cpp)
target_link_libraries(loot_rules PUBLIC loot_schema troupe::troupe)

add_executable(loot main.cpp)
target_link_libraries(loot PRIVATE loot_rules)

add_executable(loot_test test.cpp)
target_link_libraries(loot_test PRIVATE loot_rules)
enable_testing()
add_test(NAME loot COMMAND loot_test ${PROJECT_SOURCE_DIR}/content)
