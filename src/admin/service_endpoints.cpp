#include "admin/json_body.hpp"
#include "store/mail.hpp"
#include "store/services.hpp"
#include "store/sql/inboxes.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"
#include "store/sql/services.hpp"

namespace troupe::admin {
namespace {

// A room kind has its own limits, which are usually lower.
constexpr std::size_t max_state_bytes = 8 << 20;
constexpr std::size_t max_state_json_bytes = 64 << 20;

std::string address_of(const ApiRequest& request) {
  return require_plain_line(request.resource, room::limit::address_bytes, "an address");
}

store::Service service_of(const ApiRequest& request) {
  if (auto service = find_service(request.db, address_of(request))) return std::move(*service);
  throw ApiError(404,
                 fmt::format("no service with a state has the address '{}'", request.resource));
}

Json next_timer_while_asleep(const store::Service& service) {
  if (service.wakes_at == 0) return {};
  return service.wakes_at + (service.failures > 0 ? 0 : store::early_waking_ms);
}

Json describe_services(store::Database& db, const std::vector<store::Service>& services) {
  std::set<store::RoomId> rooms;
  for (const store::Service& service : services) rooms.insert(service.room);
  auto owners = find_owners(db, rooms);
  auto sizes = measure_services(db, rooms);
  const auto nodes = list_nodes(db);
  Json list = Json::array();
  for (const store::Service& service : services) {
    list.push_back({{"address", service.address},
                    {"room", service.room},
                    {"awake", service.is_awake},
                    {"node", node_name_or_null(nodes, owners[service.room])},
                    {"bytes", sizes[service.room].checkpoint_bytes},
                    {"waiting", sizes[service.room].waiting_items},
                    {"next_timer", next_timer_while_asleep(service)},
                    {"failure", service.failure.empty() ? Json() : Json(service.failure)}});
  }
  return list;
}

Json get_services(const ApiRequest& request) {
  store::ServiceFilter filter{.limit = request.page_size() + 1};
  filter.after = request.parameter("after");
  filter.search = request.parameter("search");
  filter.awake_only = request.number("awake", 0) != 0;
  request.db.begin_reading();
  auto found = list_services(request.db, filter);
  Json page{{"more", request.trim_to_page(found)}};
  page["total"] = count_services(request.db);
  page["awake"] = count_awake_services(request.db);
  page["services"] = describe_services(request.db, found);
  request.db.commit();
  return page;
}

// The database has the next timer only for a service that sleeps. For one that is awake, it comes
// from a copy of the service.
Json get_service(const ApiRequest& request) {
  const store::Service service = service_of(request);
  Json answer = describe_services(request.db, {service}).front();
  if (!service.is_awake) return answer;
  const auto machine = request.inspector.machine(request.db, service.room);
  if (machine && machine->next_due() != never) {
    const Tick due = std::max(machine->next_due(), machine->tick());
    answer["next_timer"] = service.started_at + machine->origin().tick_length().ms_at(due);
  }
  return answer;
}

Value get_service_state(const ApiRequest& request) {
  auto machine = request.inspector.machine(request.db, service_of(request).room);
  if (!machine) throw ApiError(404, fmt::format("'{}' has not run yet", request.resource));
  return machine->simulation().inspect();
}

/// A copy of the service as it is stored, or as it would start if it has never run.
room::Machine copy_of_service(const ApiRequest& request, const std::string& address) {
  const auto content = request.inspector.current_content(request.db);
  const room::Registry& kinds = request.inspector.kinds();
  const content::Blueprint* blueprint = store::blueprint_at(address, *content, kinds);
  if (blueprint == nullptr) {
    throw ApiError(404, fmt::format("the content has no service for the address '{}'", address));
  }
  if (const auto service = find_service(request.db, address)) {
    if (auto machine = request.inspector.machine(request.db, service->room))
      return std::move(*machine);
  }
  const room::Kind& kind = *kinds.find(blueprint->kind);
  room::Origin origin = room::make_origin(kind, content, *blueprint);
  origin.address = address;
  return {kind, std::move(origin)};
}

// Only the room kind knows which states it can hold, so the new state is tried on a copy first.
void try_state(const ApiRequest& request, const std::string& address, const Value& state) {
  room::Machine machine = copy_of_service(request, address);
  if (machine.simulation().inspect().is_nil()) {
    throw ApiError(422, fmt::format("the kind '{}' shows no state", machine.kind().name));
  }
  const room::Input input{{}, room::InboxItem(room::ReplaceState{state})};
  try {
    machine.step({&input, 1}, request.inspector.contents(request.db));
    machine.save();
  } catch (const std::exception& error) {
    throw ApiError(400, fmt::format("'{}' cannot take this state: {}", address, error.what()));
  }
}

Json put_service_state(const ApiRequest& request) {
  const std::string address = address_of(request);
  const Value state =
      as_table(parse_body(request, max_state_json_bytes), "a service's state", max_state_bytes);
  try_state(request, address, state);

  CurrentPolicy current(request);
  store::Transaction tx(request.db, {.services = {address}});
  if (!replace_service_state(tx.rows, address, state, current.policy())) {
    throw ApiError(409, "the content has just changed");
  }
  tx.commit();

  const store::Service& service = tx.rows.services.at(address);
  const store::InboxItemId last = find_waiting_ids(request.db, service.room).second;
  wait_until(address + " to take the state", std::chrono::seconds(10), [&] {
    const store::InboxItemId first = find_waiting_ids(request.db, service.room).first;
    return first == 0 || first > last;
  });
  if (const auto now = find_service(request.db, address); now && now->failures > service.failures) {
    throw ApiError(
        409, fmt::format("'{}' has failed, and may have its old state: {}", address, now->failure));
  }
  return {{"service", address}, {"replaced", true}};
}

Json get_waiting_mail(const ApiRequest& request) {
  request.db.begin_reading();
  const std::int64_t now = request.db.now_ms();
  Json answer{{"items", count_waiting_items(request.db)}};
  Json& inboxes = answer["inboxes"] = Json::array();
  for (const store::WaitingMail& mail : list_waiting_mail(request.db, request.page_size())) {
    inboxes.push_back({{"address", mail.address},
                       {"room", mail.room},
                       {"items", mail.items},
                       {"bytes", mail.bytes},
                       {"oldest_ms", std::max<std::int64_t>(0, now - mail.oldest_sent_at)}});
  }
  request.db.commit();
  return answer;
}

}  // namespace

std::vector<Endpoint> service_endpoints() {
  return {{"GET", {"services"}, get_services},
          {"GET", {"services", "*"}, get_service},
          {"GET", {"services", "*", "state"}, get_service_state},
          {"PUT", {"services", "*", "state"}, put_service_state},
          {"GET", {"mail"}, get_waiting_mail}};
}

}  // namespace troupe::admin
