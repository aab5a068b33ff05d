#include "net/sign_in/key_source.hpp"

#include <fmt/format.h>

#include <boost/url/parse.hpp>
#include <stdexcept>

#include "core/files.hpp"
#include "net/http_client.hpp"

namespace troupe::net {
namespace {

constexpr std::size_t max_key_set_bytes = 256 << 10;
constexpr std::chrono::seconds key_set_timeout{5};

bool is_loopback_url(const std::string& url) {
  const auto parsed = boost::urls::parse_uri(url);
  const std::string host = parsed ? parsed->host_address() : "";
  return host == "localhost" || host == "127.0.0.1" || host == "::1";
}

}  // namespace

bool is_safe_url(const std::string& url) {
  if (url.starts_with("http://")) return is_loopback_url(url);
  const auto parsed = boost::urls::parse_uri(url);
  return parsed && parsed->scheme() == "https" && !parsed->host_address().empty();
}

KeySet fetch_key_set(const Issuer& issuer, const std::stop_token& stop) {
  if (!is_url(issuer.keys)) return KeySet(read_file(issuer.keys));
  const HttpClientRequest request{.url = issuer.keys,
                                  .ca_file = issuer.ca_file,
                                  .uses_proxy = !is_loopback_url(issuer.keys),
                                  .timeout = key_set_timeout,
                                  .max_response_bytes = max_key_set_bytes};
  const HttpClientResponse response = send_http_request(request, stop);
  if (response.status != 200) {
    throw std::runtime_error(fmt::format("the answer has the status {}", response.status));
  }
  return KeySet(response.body);
}

}  // namespace troupe::net
