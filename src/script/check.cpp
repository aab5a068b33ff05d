#include <fmt/format.h>

#include <set>

#include "lua/library.hpp"
#include "script/host.hpp"
#include "script/program.hpp"
#include "script/room_context.hpp"

namespace troupe::script {

std::vector<std::string> check_scripts(const content::Bundle& content, std::string_view kind) {
  std::set<std::string> problems;
  std::set<std::string> checked;
  for (const auto& [name, blueprint] : content.blueprints) {
    if (blueprint.kind != kind || blueprint.script.empty()) continue;
    if (!checked.insert(blueprint.script).second) continue;
    try {
      if (Program(content, blueprint, nullptr).has({"", "tick"}) && kind == service_kind_name) {
        problems.insert(content.scripts->at(blueprint.script).file +
                        ": a service has no ticks; use room:after in place of tick");
      }
    } catch (const lua::Error& error) {
      problems.insert(error.what());
    } catch (const lua::Fault& fault) {
      problems.insert(fault.what());
    }
  }
  return {problems.begin(), problems.end()};
}

bool has_handler(const content::Bundle& content, const content::Blueprint& blueprint,
                 Handler handler) {
  return Program(content, blueprint, nullptr).has(handler);
}

std::vector<std::string> handler_names(const content::Bundle& content,
                                       const content::Blueprint& blueprint,
                                       std::string_view group) {
  return Program(content, blueprint, nullptr).names_in(group);
}

}  // namespace troupe::script
