# troupe_link_share_folder(TARGET FOLDER) makes programs that link TARGET look in FOLDER for the
# sample content and the pages, if there is no share/troupe beside their own folder.
function(troupe_link_share_folder target folder)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/troupe_share_folder.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT [[
namespace troupe::cli {
const char* linked_share_folder() { return R"path(${folder})path"; }
}
]])
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SOURCES $<BUILD_INTERFACE:${source}>)
endfunction()
