#include "admin/json_body.hpp"
#include "store/mail.hpp"
#include "store/services.hpp"
#include "store/sql/inboxes.hpp"
#include "store/sql/nodes.hpp"
#include "store/sql/rooms.hpp"
#include "store/sql/services.hpp"

namespace troupe::admin {
namespace {

// A kind has its own limits, which are lower as a rule.
constexpr std::size_t most_state_bytes = 8 << 20;
constexpr std::size_t most_state_text_bytes = 64 << 20;

std::string address_of(const ApiCall& call) {
  return plain_line(call.subject, room::limit::address_bytes, "an address");
}

store::Service service_of(const ApiCall& call) {
  if (auto service = find_service(call.db, address_of(call))) return std::move(*service);
  throw Refused(404, fmt::format("no service with a state has the address '{}'", call.subject));
}

Json next_timer_of_sleeper(const store::Service& service) {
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
                    {"node", name_of_node(nodes, owners[service.room])},
                    {"bytes", sizes[service.room].checkpoint_bytes},
                    {"waiting", sizes[service.room].waiting_items},
                    {"next_timer", next_timer_of_sleeper(service)},
                    {"failure", service.failure.empty() ? Json() : Json(service.failure)}});
  }
  return list;
}

Json get_services(const ApiCall& call) {
  store::ServiceFilter filter{.limit = call.page_size() + 1};
  filter.after = call.parameter("after");
  filter.search = call.parameter("search");
  filter.awake_only = call.number("awake", 0) != 0;
  call.db.begin_reading();
  auto found = list_services(call.db, filter);
  Json page{{"more", call.cut_to_page(found)}};
  page["total"] = count_services(call.db);
  page["awake"] = count_awake_services(call.db);
  page["services"] = describe_services(call.db, found);
  call.db.commit();
  return page;
}

// Only a sleeper's row has its next timer. That of one that is awake takes a copy of the service.
Json get_service(const ApiCall& call) {
  const store::Service service = service_of(call);
  Json answer = describe_services(call.db, {service}).front();
  if (!service.is_awake) return answer;
  const auto machine = call.inspector.machine(call.db, service.room);
  if (machine && machine->next_due() != never) {
    const Tick due = std::max(machine->next_due(), machine->tick());
    answer["next_timer"] = service.started_at + machine->origin().tick_length().ms_at(due);
  }
  return answer;
}

Value get_service_state(const ApiCall& call) {
  auto machine = call.inspector.machine(call.db, service_of(call).room);
  if (!machine) throw Refused(404, fmt::format("'{}' has not run yet", call.subject));
  return machine->simulation().inspect();
}

/// A copy of the service as it is stored, or else as it would begin.
room::Machine copy_of_service(const ApiCall& call, const std::string& address) {
  const auto content = call.inspector.current_content(call.db);
  const room::Registry& kinds = call.inspector.kinds();
  const content::Blueprint* blueprint = store::blueprint_at(address, *content, kinds);
  if (blueprint == nullptr) {
    throw Refused(404, fmt::format("the content has no service for the address '{}'", address));
  }
  if (const auto service = find_service(call.db, address)) {
    if (auto machine = call.inspector.machine(call.db, service->room)) return std::move(*machine);
  }
  const room::Kind& kind = *kinds.find(blueprint->kind);
  room::Origin origin = room::make_origin(kind, content, *blueprint);
  origin.address = address;
  return {kind, std::move(origin)};
}

// Only the kind knows which states it can hold, so a copy of the service takes this one first.
void try_state(const ApiCall& call, const std::string& address, const Value& state) {
  room::Machine machine = copy_of_service(call, address);
  if (machine.simulation().inspect().is_nil()) {
    throw Refused(422, fmt::format("the kind '{}' shows no state", machine.kind().name));
  }
  const room::Input input{{}, room::InboxItem(room::ReplaceState{state})};
  try {
    machine.step({&input, 1}, call.inspector.contents(call.db));
    machine.save();
  } catch (const std::exception& error) {
    throw Refused(400, fmt::format("'{}' cannot take this state: {}", address, error.what()));
  }
}

Json put_service_state(const ApiCall& call) {
  const std::string address = address_of(call);
  const Value state =
      as_table(parse_body(call, most_state_text_bytes), "a service's state", most_state_bytes);
  try_state(call, address, state);

  Surroundings surroundings(call);
  store::Transaction tx(call.db, {.services = {address}});
  if (!replace_service_state(tx.rows, address, state, surroundings.policy())) {
    throw Refused(409, "the content has just changed");
  }
  tx.commit();

  const store::Service& service = tx.rows.services.at(address);
  const store::InboxItemId last = find_waiting_ids(call.db, service.room).second;
  wait_until(address + " to take the state", std::chrono::seconds(10), [&] {
    const store::InboxItemId first = find_waiting_ids(call.db, service.room).first;
    return first == 0 || first > last;
  });
  if (const auto now = find_service(call.db, address); now && now->failures > service.failures) {
    throw Refused(
        409, fmt::format("'{}' has failed, and may have its old state: {}", address, now->failure));
  }
  return {{"service", address}, {"replaced", true}};
}

Json get_waiting_mail(const ApiCall& call) {
  call.db.begin_reading();
  const std::int64_t now = call.db.now_ms();
  Json answer{{"items", count_waiting_items(call.db)}};
  Json& inboxes = answer["inboxes"] = Json::array();
  for (const store::WaitingMail& mail : list_waiting_mail(call.db, call.page_size())) {
    inboxes.push_back({{"address", mail.address},
                       {"room", mail.room},
                       {"items", mail.items},
                       {"bytes", mail.bytes},
                       {"oldest_ms", std::max<std::int64_t>(0, now - mail.oldest_sent_at)}});
  }
  call.db.commit();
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
