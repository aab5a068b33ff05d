#include "admin/action_text.hpp"
#include "admin/endpoint.hpp"
#include "store/case_folding.hpp"

namespace troupe::admin {
namespace {

// The search runs here and not in SQL, because entries that 0.1.0 stored have no sentence yet. The
// log is short, so reading all of it is cheap.
std::vector<store::LogEntry> search_log(store::Database& db, store::LogFilter filter,
                                        const std::string& search) {
  const std::string wanted = store::fold_case(search);
  const std::int64_t limit = filter.limit;
  if (!wanted.empty()) filter.limit = 2000;
  std::vector<store::LogEntry> found;
  for (;;) {
    std::vector<store::LogEntry> entries = read_log(db, filter);
    for (store::LogEntry& entry : entries) {
      filter.before = entry.id;
      if (entry.text.empty()) entry.text = describe_action(entry);
      if (store::fold_case(entry.text + '\n' + entry.from).find(wanted) == std::string::npos)
        continue;
      found.push_back(std::move(entry));
      if (std::ssize(found) == limit) return found;
    }
    if (std::ssize(entries) < filter.limit) return found;
  }
}

Json get_log(const ApiRequest& request) {
  const std::string source = request.choice("source", {"operators", "cluster", "all"});
  const store::LogFilter filter{.before = request.number("before", INT64_MAX),
                                .limit = request.page_size() + 1,
                                .has_actions = source != "cluster",
                                .has_events = source != "operators"};
  auto found = search_log(request.db, filter, request.parameter("search"));
  Json page{{"more", request.trim_to_page(found)},
            {"entries", Json::array()},
            {"actions", Json::array()}};
  for (const store::LogEntry& entry : found) {
    const bool is_action = entry.kind == store::LogEntry::Kind::action;
    page["entries"].push_back({{"id", entry.id},
                               {"at", entry.at},
                               {"from", is_action ? Json(entry.from) : Json()},
                               {"text", entry.text},
                               {"failure", entry.is_failure}});
    if (!is_action) continue;
    page["actions"].push_back({{"at", entry.at},
                               {"from", entry.from},
                               {"action", entry.request},
                               {"status", entry.status}});
  }
  return page;
}

}  // namespace

std::vector<Endpoint> log_endpoints() {
  return {{"GET", {"log"}, get_log}};
}

}  // namespace troupe::admin
