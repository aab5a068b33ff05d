# `cpack` makes one .deb of everything that install.cmake lists.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Troupe project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "authoritative scene server for online games")
set(CPACK_PACKAGE_DESCRIPTION "Runs a game's rooms on a cluster, moves them between nodes in mid-play and recovers
them after a crash. With sample content, web pages and the C++ library.")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)

# Only a game that links the library needs these.
set(for_the_library g++ cmake pkg-config capnproto libcapnp-dev libcaf-dev libboost1.81-dev
  libboost-program-options1.81-dev libboost-url1.81-dev libssl-dev libsqlite3-dev libpq-dev
  libspdlog-dev libfmt-dev nlohmann-json3-dev libpugixml-dev libcsv-dev zlib1g-dev libzstd-dev
  libsodium-dev prometheus-cpp-dev liblua5.4-dev libsleef-dev libcurl4-openssl-dev libutf8proc-dev
  libgnutls28-dev)
list(JOIN for_the_library ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)
