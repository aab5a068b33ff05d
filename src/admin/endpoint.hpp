#pragma once

#include <boost/url/url_view.hpp>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "admin/api.hpp"
#include "admin/inspection.hpp"
#include "store/destination.hpp"
#include "store/sql/transaction.hpp"

/// What the endpoints share. All that they see and do goes through the store, so any node can
/// serve any request. One that changes something answers once the change has taken effect.
namespace troupe::admin {

using Json = nlohmann::ordered_json;

/// A request that cannot be done, with the HTTP status that says how.
struct Refused : std::runtime_error {
  Refused(int http_status, const std::string& why) : std::runtime_error(why), status(http_status) {}
  int status;
};

/// One request to an endpoint. Its functions throw Refused for what is missing or wrong.
struct ApiCall {
  const ApiSettings& settings;
  Inspector& inspector;
  const HttpRequest& request;
  boost::urls::url_view url;
  std::string subject;  ///< What stood for * in the endpoint's path.
  store::Database& db;

  /// Empty if it is not given.
  std::string parameter(const char* name) const;
  std::int64_t number(const char* name, std::int64_t otherwise) const;

  /// One of the choices. It is the first if it is not given.
  std::string choice(const char* name, std::initializer_list<std::string_view> choices) const;

  std::int64_t page_size() const;

  /// For a list that was read with a limit of one more than a page. Returns whether it had more.
  bool cut_to_page(auto& list) const {
    const bool has_more = std::ssize(list) > page_size();
    if (has_more) list.pop_back();
    return has_more;
  }

  store::RoomId room_id() const;
  store::Room room() const;
  store::Account account() const;
  store::Node node(const std::string& name) const;

  /// The subject as a player's name, whether or not there is such an account.
  std::string player_name() const;

  /// The subject's row in a transaction that has locked it.
  store::Room& room_in(store::Rows& rows) const;
  store::Account& account_in(store::Rows& rows) const;
};

struct Endpoint {
  std::string_view method;
  std::vector<std::string_view> path;
  std::variant<Json (*)(const ApiCall&), Bytes (*)(const ApiCall&), Value (*)(const ApiCall&)>
      answer;
};

/// Under /api: the first is the others together.
std::vector<Endpoint> operator_endpoints();
std::vector<Endpoint> status_endpoints();
std::vector<Endpoint> log_endpoints();
std::vector<Endpoint> node_endpoints();
std::vector<Endpoint> room_endpoints();
std::vector<Endpoint> player_endpoints();
std::vector<Endpoint> service_endpoints();

/// Under /backend: the first includes the other two.
std::vector<Endpoint> backend_endpoints();
std::vector<Endpoint> transfer_endpoints();
std::vector<Endpoint> mail_endpoints();

std::vector<Endpoint> join_endpoints(std::initializer_list<std::vector<Endpoint>> groups);

/// The segments after /api or /backend. Browsers cannot send "." or ".." as a segment, so a "-" in
/// the subject's place stands for the parameter `name`, if that is given.
std::vector<std::string> path_of(boost::urls::url_view url);

/// Whether the node has stopped taking work, and has no room, client or login left.
bool is_drained(store::Database& db, const store::Node& node);

Json describe_player(const ApiCall& call);
Value get_player_data(const ApiCall& call);

/// The current content and the live nodes, for the store's rules. It reads them at once, so make it
/// before the transaction.
class Surroundings {
 public:
  explicit Surroundings(const ApiCall& call);

  store::RoomPolicy policy() { return {*content_, kinds_, 0, placement_}; }

 private:
  content::SharedBundle content_;
  const room::Registry& kinds_;
  store::Placement placement_;
};

/// Ends the login of the call's account, and returns once it is in no room.
void turn_out(const ApiCall& call, const char* reason);

/// Null if there is no such live node.
Json name_of_node(const std::vector<store::Node>& nodes, store::NodeId id);

/// Returns the text if it is one line of at most so many bytes.
std::string plain_line(const std::string& text, std::size_t max_bytes, const char* what);

void wait_until(const std::string& what, std::chrono::seconds patience,
                const std::function<bool()>& holds);

}  // namespace troupe::admin
