#pragma once

#include <filesystem>
#include <string>

/// Where the program finds its own files.
namespace troupe::cli {

/// The folder of the sample content, the built-in workloads and the default settings.
std::filesystem::path conf_folder();

/// The folder of the built web pages: game/, console/ and sdk/.
std::filesystem::path pages_folder();

/// The share/troupe folder of the build or the package that the program was linked with. CMake
/// writes this function.
const char* linked_share_folder();

/// This is `data` in the working directory. If that does not exist and this user cannot create it,
/// it is ~/.local/state/troupe.
std::string default_data_folder();

}  // namespace troupe::cli
