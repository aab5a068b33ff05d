# An outside project: the packaged examples, and a player for the one that has no bot.
cmake_minimum_required(VERSION 3.25)
project(studio LANGUAGES CXX)
find_package(troupe REQUIRED)
enable_testing()
add_compile_options(-Wall -Werror)
add_subdirectory(${TROUPE_SHARE_DIR}/examples/hill hill)
add_subdirectory(${TROUPE_SHARE_DIR}/examples/loot loot)

add_executable(looter looter.cpp)
target_link_libraries(looter PRIVATE loot_schema troupe::bots)
