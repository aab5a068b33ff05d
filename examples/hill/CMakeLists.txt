cmake_minimum_required(VERSION 3.25)
project(hill LANGUAGES CXX)
find_package(troupe 0.1 REQUIRED)

troupe_add_schema(hill_schema hill.capnp)
add_library(hill_rules hill.cpp)
target_link_libraries(hill_rules PUBLIC hill_schema troupe::troupe)

add_executable(hill main.cpp)
target_link_libraries(hill PRIVATE hill_rules)

add_executable(hill_bot bot.cpp)
target_link_libraries(hill_bot PRIVATE hill_schema troupe::bots)

add_executable(hill_test test.cpp)
target_link_libraries(hill_test PRIVATE hill_rules)
enable_testing()
add_test(NAME hill COMMAND hill_test ${PROJECT_SOURCE_DIR}/content)
