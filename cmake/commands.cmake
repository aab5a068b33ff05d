# Each file src/cli/commands/NAME.cpp defines NAME_command(). This lists them for the dispatcher.
file(GLOB command_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/commands/*.cpp)
foreach(file IN LISTS command_files)
  cmake_path(GET file STEM name)
  string(APPEND command_declarations "Command ${name}_command();\n")
  string(APPEND command_calls "${name}_command(), ")
endforeach()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/all_commands.cpp CONTENT [[
#include "cli/command.hpp"
namespace troupe::cli {
${command_declarations}
std::vector<Command> all_commands() { return {${command_calls}}; }
}
]])
target_sources(troupe_cli PRIVATE ${PROJECT_BINARY_DIR}/all_commands.cpp)
