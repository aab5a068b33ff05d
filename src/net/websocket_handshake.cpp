#include "net/websocket_handshake.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <boost/beast/http.hpp>
#include <sstream>

#include "net/origin.hpp"

namespace troupe::net::websocket {
namespace {

namespace http = boost::beast::http;
using Request = http::request<http::empty_body>;
using ResponseHead = http::response<http::empty_body>;
using Response = Handshake::Response;

constexpr const char* supported_version = "13";

std::string accept_key_for(std::string_view key) {
  const std::string salted = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
  SHA1(bytes_of(salted).data(), salted.size(), digest.data());
  std::array<std::uint8_t, 32> base64{};
  const int size = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
  return {base64.begin(), base64.begin() + size};
}

/// A key is 16 bytes in base64.
bool is_handshake_key(std::string_view key) {
  std::array<std::uint8_t, 18> decoded{};
  return key.size() == 24 && key.find('=') == 22 && key.ends_with("==") &&
         EVP_DecodeBlock(decoded.data(), bytes_of(key).data(), 24) > 0;
}

/// The items of a header that holds a list. A proxy may add to the list by repeating the header.
std::vector<std::string_view> tokens_in(const Request& request, http::field field) {
  std::vector<std::string_view> tokens;
  for (auto [line, end] = request.equal_range(field); line != end; ++line) {
    for (const auto token : http::token_list(line->value())) tokens.emplace_back(token);
  }
  return tokens;
}

bool lists_token(const Request& request, http::field field, std::string_view wanted) {
  return std::ranges::any_of(tokens_in(request, field), [&](std::string_view token) {
    return boost::beast::iequals(token, wanted);
  });
}

Response page_response(ResponseHead head, const Pages::Page& page) {
  for (const auto& [name, value] : security_headers) head.set(name, value);
  head.set(http::field::content_type, page.content_type);
  head.content_length(page.body.size());
  head.keep_alive(false);
  return {(std::ostringstream() << head.base() << page.body).str()};
}

Response refusal(http::status status, const std::string& cause) {
  ResponseHead head(status, 11);
  if (status == http::status::upgrade_required) {
    head.set(http::field::upgrade, "websocket");
    head.set(http::field::connection, "Upgrade");
    head.set(http::field::sec_websocket_version, supported_version);
  }
  return page_response(std::move(head), {"text/plain", cause + '\n'});
}

std::optional<Response> refusal_of_upgrade(const Request& request, const WebSite& site) {
  const auto bad = [](const char* cause) { return refusal(http::status::bad_request, cause); };
  if (request.method() != http::verb::get || request.version() < 11) {
    return bad("a WebSocket opens with a GET in HTTP/1.1");
  }
  if (!lists_token(request, http::field::upgrade, "websocket") ||
      !lists_token(request, http::field::connection, "upgrade")) {
    return bad("the Upgrade or Connection header is missing; a proxy must pass on both");
  }
  if (request.count(http::field::host) != 1) return bad("the request needs one Host header");
  if (!is_allowed_origin(request[http::field::origin], request[http::field::host], site.origins)) {
    return refusal(http::status::forbidden, "this origin is not in --allow-origin");
  }
  if (request[http::field::sec_websocket_version] != supported_version) {
    return refusal(http::status::upgrade_required, "this is not WebSocket version 13");
  }
  if (request.count(http::field::sec_websocket_key) != 1 ||
      !is_handshake_key(request[http::field::sec_websocket_key])) {
    return bad("the request needs one Sec-WebSocket-Key, of 16 bytes in base64");
  }
  return std::nullopt;
}

Response upgrade(const Request& request) {
  ResponseHead head(http::status::switching_protocols, 11);
  head.set(http::field::upgrade, "websocket");
  head.set(http::field::connection, "Upgrade");
  head.set(http::field::sec_websocket_accept,
           accept_key_for(request[http::field::sec_websocket_key]));
  // The node ignores subprotocols, but a browser that has offered some fails unless the response
  // names one.
  const auto subprotocols = tokens_in(request, http::field::sec_websocket_protocol);
  if (!subprotocols.empty()) head.set(http::field::sec_websocket_protocol, subprotocols.front());
  return {(std::ostringstream() << head.base()).str(), true};
}

Response response_to(const Request& request, const WebSite& site) {
  // A proxy that is not set up for WebSocket drops the Upgrade header but keeps the key. Such a
  // request gets a refusal that says so.
  if (lists_token(request, http::field::upgrade, "websocket") ||
      request.count(http::field::sec_websocket_key) > 0) {
    const auto refused = refusal_of_upgrade(request, site);
    return refused ? *refused : upgrade(request);
  }
  const bool is_head = request.method() == http::verb::head;
  const auto page =
      is_head || request.method() == http::verb::get ? site.pages.find(request.target()) : nullptr;
  Response response = page != nullptr ? page_response(ResponseHead(http::status::ok, 11), *page)
                                      : refusal(http::status::not_found, "no such page");
  if (is_head) response.text.resize(response.text.find("\r\n\r\n") + 4);
  return response;
}

}  // namespace

struct Handshake::Parser {
  http::request_parser<http::empty_body> request;
  Bytes unparsed;
  std::size_t received = 0;
};

Handshake::Handshake(const WebSite& site) : site_(site), parser_(std::make_unique<Parser>()) {
  parser_->request.header_limit(max_head_bytes);
}

Handshake::~Handshake() = default;

// Beast's limit on the head starts again after each part that it parses, so the total is counted
// here.
std::optional<Response> Handshake::read(ByteSpan& input) {
  auto& [request, unparsed, received] = *parser_;
  const std::size_t size = std::min(input.size(), max_head_bytes - received);
  append(unparsed, input.first(size));
  received += size;
  boost::system::error_code error;
  const std::size_t parsed = request.put(boost::asio::buffer(unparsed), error);
  unparsed.erase(unparsed.begin(), unparsed.begin() + parsed);
  if (!error) {
    input = input.subspan(size - unparsed.size());
    return response_to(request.get(), site_);
  }
  input = {};
  if (error != http::error::need_more && error != http::error::header_limit) {
    return refusal(http::status::bad_request, "this is not valid HTTP: " + error.message());
  }
  if (received < max_head_bytes) return std::nullopt;
  return refusal(http::status::request_header_fields_too_large,
                 "a request's head may have " + std::to_string(max_head_bytes) + " bytes");
}

}  // namespace troupe::net::websocket
