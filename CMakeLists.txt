cmake_minimum_required(VERSION 3.25)
project(troupe VERSION 0.2.0 LANGUAGES C CXX)

option(TROUPE_STRICT "Treat compiler warnings as errors" OFF)
# Library headers take most of each file's compile time, so files are compiled in groups.
option(CMAKE_UNITY_BUILD "Compile each folder's files in groups" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "How many files make a group")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(layer)
include(share)
include(dependencies)

add_subdirectory(schema)

add_library(troupe_flags INTERFACE)
target_include_directories(troupe_flags INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
# Without fused multiply-add, a room computes the same on every processor.
target_compile_options(troupe_flags INTERFACE -ffp-contract=off)
target_compile_options(troupe_flags INTERFACE
  "$<BUILD_INTERFACE:-Wall;-Wextra;-Wno-missing-field-initializers>"
  $<BUILD_INTERFACE:$<$<BOOL:${TROUPE_STRICT}>:-Werror>>)
# GCC 12 reports impossible overlaps inside std::string (its bug 105329).
target_compile_options(troupe_flags INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# A layer uses only the layers listed before it.
troupe_layer(src/core troupe_flags fmt::fmt Boost::headers OpenSSL::Crypto prometheus-cpp::core
  ${SODIUM_LIBRARY})
troupe_layer(src/grid troupe_core)
troupe_layer(src/combat troupe_core)
troupe_layer(src/value troupe_core nlohmann_json::nlohmann_json)
troupe_layer(src/lua troupe_value ${LUA_LIBRARY} ${SLEEF_LIBRARY})
troupe_layer(src/content troupe_combat troupe_grid troupe_lua pugixml::pugixml
  ZLIB::ZLIB ${CSV_LIBRARY} ${ZSTD_LIBRARY})
troupe_layer(src/room troupe_content troupe_schema)
troupe_layer(src/script troupe_room)
troupe_layer(src/rehearsal troupe_script)
troupe_layer(src/extension troupe_script)
troupe_layer(src/world troupe_extension)
troupe_layer(src/battle troupe_extension)
troupe_layer(src/net troupe_core troupe_schema spdlog::spdlog OpenSSL::SSL Boost::url
  GnuTLS::GnuTLS CURL::libcurl nlohmann_json::nlohmann_json Threads::Threads)
troupe_layer(src/store troupe_room spdlog::spdlog SQLite::SQLite3 PostgreSQL::PostgreSQL
  ${UTF8PROC_LIBRARY} ${ZSTD_LIBRARY})
troupe_layer(actors troupe_net troupe_store CAF::core)
troupe_layer(src/bots troupe_net troupe_world troupe_battle)
troupe_layer(src/admin troupe_actors)
troupe_layer(src/cli troupe_admin troupe_bots troupe_rehearsal Boost::program_options)
include(commands)
target_compile_definitions(troupe_cli PRIVATE TROUPE_VERSION="${PROJECT_VERSION}"
  BOOST_PROCESS_USE_STD_FS)

# The build tree has the same layout as an installation, so a program finds its files in the same
# way in both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/troupe)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/conf ${PROJECT_BINARY_DIR}/share/troupe/conf SYMBOLIC)
file(CREATE_LINK ../../pages ${PROJECT_BINARY_DIR}/share/troupe/pages SYMBOLIC)
troupe_link_share_folder(troupe_cli ${PROJECT_BINARY_DIR}/share/troupe)

add_executable(troupe src/cli/main.cpp)
target_link_libraries(troupe PRIVATE troupe_cli)

include(install)
include(package)

add_subdirectory(bench)

enable_testing()
add_subdirectory(tests)
