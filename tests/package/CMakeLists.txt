# These two test the shipped helper too.
target_link_libraries(world_tests PRIVATE troupe_rehearsal)
target_link_libraries(battle_tests PRIVATE troupe_rehearsal)
