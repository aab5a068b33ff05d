# What `cmake --install` puts where. Each layer is exported as troupe::<layer>.
include(CMakePackageConfigHelpers)

add_library(troupe_library INTERFACE)
target_link_libraries(troupe_library INTERFACE troupe_cli troupe_rehearsal)
set_target_properties(troupe_library PROPERTIES EXPORT_NAME troupe)
target_compile_features(troupe_flags INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  set_property(TARGET troupe_schema PROPERTY ${property} $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>)
endforeach()

get_property(layers GLOBAL PROPERTY troupe_layers)
foreach(name flags schema ${layers})
  set_target_properties(troupe_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS troupe_${name} EXPORT troupe ARCHIVE DESTINATION lib/troupe
    INCLUDES DESTINATION include)
  # Building the program then builds all that is installed, even a library that it does not link.
  add_dependencies(troupe troupe_${name})
endforeach()
install(TARGETS troupe_library EXPORT troupe)
install(EXPORT troupe NAMESPACE troupe:: FILE troupe-targets.cmake DESTINATION lib/cmake/troupe)
# A game that asks for an earlier release still builds, so find_package(troupe 0.1) accepts this one.
write_basic_package_version_file(troupe-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/troupe-config.cmake cmake/dependencies.cmake cmake/share.cmake
  cmake/FindCAF.cmake ${PROJECT_BINARY_DIR}/troupe-config-version.cmake
  DESTINATION lib/cmake/troupe)

# The public headers, and the generated ones of the schemas that clients see.
install(DIRECTORY include/troupe DESTINATION include)
foreach(name avatar battle grid protocol script world)
  install(FILES ${PROJECT_BINARY_DIR}/schema/${name}.capnp.h DESTINATION include/troupe/schema)
endforeach()

install(TARGETS troupe RUNTIME DESTINATION bin)
install(DIRECTORY conf schema examples DESTINATION share/troupe
  PATTERN schema/CMakeLists.txt EXCLUDE PATTERN build EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/pages DESTINATION share/troupe PATTERN .built EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/npm/ DESTINATION share/troupe/sdk)
install(DIRECTORY csharp DESTINATION share/troupe/sdk USE_SOURCE_PERMISSIONS
  REGEX "/csharp/(Tests~|Tools~|Bench~|[^/]*~/(bin|obj))$" EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/troupe)
install(FILES conf/deploy/troupe.service DESTINATION lib/systemd/system)
