add_executable(floor floor.cpp)
target_link_libraries(floor PRIVATE troupe_bots)
