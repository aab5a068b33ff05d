#include "net/http_client.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <array>
#include <memory>
#include <utility>

namespace troupe::net {
namespace {

struct ResponseBody {
  std::string text;
  std::size_t max_bytes = 0;
};

// Returning anything but `count` ends the request with CURLE_WRITE_ERROR.
std::size_t append_to_body(const char* bytes, std::size_t /*one*/, std::size_t count, void* to) {
  auto& body = *static_cast<ResponseBody*>(to);
  if (body.text.size() + count > body.max_bytes) return 0;
  body.text.append(bytes, count);
  return count;
}

int is_request_stopped(void* stop, curl_off_t /*total*/, curl_off_t /*done*/,
                       curl_off_t /*total_up*/, curl_off_t /*done_up*/) {
  return static_cast<int>(static_cast<std::stop_token*>(stop)->stop_requested());
}

std::shared_ptr<curl_slist> make_header_list(const std::vector<std::string>& headers) {
  // A name without a value stops libcurl from adding that header by itself.
  curl_slist* list = curl_slist_append(curl_slist_append(nullptr, "Expect:"), "Content-Type:");
  for (const std::string& header : headers) list = curl_slist_append(list, header.c_str());
  return {list, curl_slist_free_all};
}

}  // namespace

HttpClientResponse send_http_request(const HttpClientRequest& request, std::stop_token stop) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  ResponseBody body{.max_bytes = request.max_response_bytes};
  std::array<char, CURL_ERROR_SIZE> error{};
  const auto headers = make_header_list(request.headers);
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  if (started != CURLE_OK || !curl) throw HttpClientError("libcurl does not start");

  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_USERAGENT, "troupe");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  set(CURLOPT_ERRORBUFFER, error.data());
  set(CURLOPT_WRITEFUNCTION, append_to_body);
  set(CURLOPT_WRITEDATA, &body);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, is_request_stopped);
  set(CURLOPT_XFERINFODATA, &stop);
  if (!request.target.empty()) set(CURLOPT_REQUEST_TARGET, request.target.c_str());
  if (request.method != "GET" || !request.body.empty()) {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    set(CURLOPT_POSTFIELDS, request.body.data());
  }
  if (!request.uses_proxy) set(CURLOPT_PROXY, "");
  if (!request.ca_file.empty()) {
    set(CURLOPT_CAINFO, request.ca_file.c_str());
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }

  const CURLcode result = curl_easy_perform(curl.get());
  if (result == CURLE_WRITE_ERROR) {
    throw HttpClientError(fmt::format("the answer is longer than {} bytes", body.max_bytes));
  }
  if (result != CURLE_OK) {
    throw HttpClientError(error[0] != 0 ? error.data() : curl_easy_strerror(result));
  }
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  return {static_cast<int>(status), std::move(body.text)};
}

}  // namespace troupe::net
