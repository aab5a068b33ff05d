# find_package(troupe) defines troupe::troupe, which is all of it, and troupe::<layer> for parts
# such as troupe::combat, troupe::grid and troupe::bots.
if(TARGET troupe::troupe)
  return()
endif()

# Cap'n Proto's package runs a check that is written in C.
enable_language(C)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/troupe-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/share.cmake)
get_filename_component(TROUPE_SHARE_DIR ${CMAKE_CURRENT_LIST_DIR}/../../../share/troupe REALPATH)
troupe_link_share_folder(troupe::cli ${TROUPE_SHARE_DIR})

# troupe_add_schema(TARGET FILE.capnp...) makes a library of a game's own messages. They may import
# Troupe's, as in `import "/troupe/schema/grid.capnp"`.
function(troupe_add_schema target)
  set(CAPNPC_IMPORT_DIRS ${TROUPE_SHARE_DIR}/..)
  capnp_generate_cpp(sources headers ${ARGN})
  add_library(${target} STATIC ${sources} ${headers})
  target_include_directories(${target} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PUBLIC troupe::schema troupe::flags)
endfunction()
