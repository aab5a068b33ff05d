# An outside project: the examples in the folder EXAMPLES, and a player for the one that has no bot.
cmake_minimum_required(VERSION 3.25)
project(studio LANGUAGES CXX)
# This asks for the current release, and each example then asks for 0.1.
find_package(troupe 0.2 REQUIRED)
enable_testing()
add_compile_options(-Wall -Werror)
add_subdirectory(${EXAMPLES}/hill hill)
add_subdirectory(${EXAMPLES}/loot loot)

add_executable(looter looter.cpp)
target_link_libraries(looter PRIVATE loot_schema troupe::bots)
