#pragma once

#include <boost/url/url_view.hpp>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "admin/api.hpp"
#include "admin/inspector.hpp"
#include "store/destination.hpp"
#include "store/sql/transaction.hpp"

/// What the endpoints share. They read and change the cluster only through the database, so any
/// node can serve any request. An endpoint that changes something answers once the change has taken
/// effect.
namespace troupe::admin {

using Json = nlohmann::ordered_json;

/// Ends a request with this HTTP status and error text.
struct ApiError : std::runtime_error {
  ApiError(int http_status, const std::string& why)
      : std::runtime_error(why), status(http_status) {}
  int status;
};

/// One request to an endpoint. Its methods throw ApiError if something is missing or wrong.
struct ApiRequest {
  const ApiSettings& settings;
  Inspector& inspector;
  const HttpRequest& http;
  boost::urls::url_view url;
  std::string resource;  ///< The name or id that matched `*` in the endpoint's path.
  store::Database& db;

  /// A query parameter. It is empty if the request lacks it.
  std::string parameter(const char* name) const;
  std::int64_t number(const char* name, std::int64_t fallback) const;

  /// A query parameter that must be one of `choices`. The first is the default.
  std::string choice(const char* name, std::initializer_list<std::string_view> choices) const;

  std::int64_t page_size() const;

  /// Takes a list that was read with a limit of page_size() + 1, and cuts it to one page. Returns
  /// whether there is a further page.
  bool trim_to_page(auto& list) const {
    const bool has_more = std::ssize(list) > page_size();
    if (has_more) list.pop_back();
    return has_more;
  }

  /// These read `resource` as a room's id or an account's name.
  store::RoomId room_id() const;
  store::Room room() const;
  store::Account account() const;
  store::Node node(const std::string& name) const;

  /// `resource` as a player's name, whether or not there is such an account.
  std::string player_name() const;

  /// The row of `resource`, from a transaction that has locked it.
  store::Room& room_in(store::Rows& rows) const;
  store::Account& account_in(store::Rows& rows) const;
};

/// One route of an API. A handler's result is sent as JSON, or as raw bytes if it is Bytes.
struct Endpoint {
  std::string_view method;
  std::vector<std::string_view> path;
  std::variant<Json (*)(const ApiRequest&), Bytes (*)(const ApiRequest&),
               Value (*)(const ApiRequest&)>
      handler;
};

/// The endpoints under /api. The first function returns those of all the others.
std::vector<Endpoint> operator_endpoints();
std::vector<Endpoint> status_endpoints();
std::vector<Endpoint> log_endpoints();
std::vector<Endpoint> node_endpoints();
std::vector<Endpoint> room_endpoints();
std::vector<Endpoint> player_endpoints();
std::vector<Endpoint> service_endpoints();

/// The endpoints under /backend. The first function includes those of the other two.
std::vector<Endpoint> backend_endpoints();
std::vector<Endpoint> transfer_endpoints();
std::vector<Endpoint> mail_endpoints();

std::vector<Endpoint> join_endpoints(std::initializer_list<std::vector<Endpoint>> groups);

/// The path's segments after /api or /backend. Browsers cannot send a name such as ".." as a
/// segment. So if the resource is "-" and there is a parameter `name`, that takes its place.
std::vector<std::string> path_of(boost::urls::url_view url);

/// Whether the node has stopped taking work, and has no room, client or login left.
bool is_drained(store::Database& db, const store::Node& node);

Json describe_player(const ApiRequest& request);
Value get_player_data(const ApiRequest& request);

/// Reads the current content and the live nodes, which the rules in src/store need. It queries the
/// database, so construct it before the transaction begins.
class CurrentPolicy {
 public:
  explicit CurrentPolicy(const ApiRequest& request);

  store::RoomPolicy policy() { return {*content_, kinds_, 0, placement_}; }

 private:
  content::SharedBundle content_;
  const room::Registry& kinds_;
  store::Placement placement_;
};

/// Ends the login of the request's account, and waits until the player has left its room.
void kick_and_wait(const ApiRequest& request, const char* reason);

/// Returns JSON's null if there is no such live node.
Json node_name_or_null(const std::vector<store::Node>& nodes, store::NodeId id);

/// Returns the text if it is one line of at most `max_bytes`. Otherwise throws an error about
/// `what`.
std::string require_plain_line(const std::string& text, std::size_t max_bytes, const char* what);

/// Polls `condition` until it is true. After `timeout` it throws a 504 that says what it waited
/// for.
void wait_until(const std::string& what, std::chrono::seconds timeout,
                const std::function<bool()>& condition);

}  // namespace troupe::admin
