cmake_minimum_required(VERSION 3.25)
project(troupe VERSION 0.1.0 LANGUAGES C CXX)

option(TROUPE_STRICT "Treat compiler warnings as errors" OFF)
# Library headers are most of each file's compile time, so files are compiled in groups.
option(CMAKE_UNITY_BUILD "Compile each folder's files in groups" ON)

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

find_package(Boost 1.81 REQUIRED COMPONENTS program_options url)
find_package(CAF REQUIRED)
find_package(CapnProto REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

add_subdirectory(schema)

add_library(troupe_flags INTERFACE)
target_include_directories(troupe_flags INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
# Without fused multiply-add, a room computes the same on every processor.
target_compile_options(troupe_flags INTERFACE -ffp-contract=off -Wall -Wextra
  -Wno-missing-field-initializers $<$<BOOL:${TROUPE_STRICT}>:-Werror>)
# GCC 12 reports impossible overlaps inside std::string (its bug 105329).
target_compile_options(troupe_flags INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# A layer uses only the layers listed before it.
troupe_layer(src/core troupe_flags fmt::fmt Boost::headers OpenSSL::Crypto prometheus-cpp::core)
troupe_layer(src/grid troupe_core)
troupe_layer(src/combat troupe_core)
troupe_layer(src/content troupe_combat troupe_grid nlohmann_json::nlohmann_json pugixml::pugixml
  ZLIB::ZLIB ${CSV_LIBRARY} ${ZSTD_LIBRARY})
troupe_layer(src/room troupe_content troupe_schema)
troupe_layer(src/world troupe_room)
troupe_layer(src/battle troupe_room)
troupe_layer(src/net troupe_core troupe_schema spdlog::spdlog OpenSSL::SSL Boost::url
  Threads::Threads)
troupe_layer(src/store troupe_room spdlog::spdlog SQLite::SQLite3 PostgreSQL::PostgreSQL)
troupe_layer(actors troupe_net troupe_store CAF::openssl CAF::io CAF::core)
troupe_layer(src/bots troupe_net troupe_world troupe_battle)
troupe_layer(src/admin troupe_actors)
troupe_layer(src/cli troupe_admin troupe_bots Boost::program_options)
include(commands)
target_compile_definitions(troupe_cli PRIVATE
  TROUPE_VERSION="${PROJECT_VERSION}" TROUPE_CONF_DIR="${PROJECT_SOURCE_DIR}/conf"
  TROUPE_PAGES_DIR="${PROJECT_BINARY_DIR}/pages")

add_executable(troupe src/cli/main.cpp)
target_link_libraries(troupe PRIVATE troupe_cli)

add_subdirectory(bench)

enable_testing()
add_subdirectory(tests)
