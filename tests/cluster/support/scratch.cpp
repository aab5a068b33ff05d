#include "cluster/support/scratch.hpp"

#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <cstdlib>
#include <random>
#include <system_error>

#include "cluster/support/wait.hpp"
#include "core/files.hpp"

namespace troupe::harness {
namespace {

// Below the range from which the kernel gives ports to outgoing connections.
constexpr int lowest_port = 20000;
constexpr int tens_of_ports = 1200;

bool is_free(std::uint16_t port) {
  using boost::asio::ip::tcp;
  try {
    const tcp::acceptor probe(loop(), {boost::asio::ip::address_v4::loopback(), port});
    return true;
  } catch (const boost::system::system_error&) {
    return false;
  }
}

}  // namespace

TempFolder::TempFolder() {
  std::string name = std::filesystem::temp_directory_path() / "troupe-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::system_category(), name);
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

ContentCopy::ContentCopy() {
  copy(TROUPE_SOURCE_DIR "/conf/content", path(), std::filesystem::copy_options::recursive);
}

void ContentCopy::add_row(const std::string& table, const std::string& row) const {
  write_file(*this / table, read_file(*this / table) + row + "\n");
}

Ports::Ports(int tens) {
  std::random_device random;
  for (int tries = 0; tries < 100; ++tries) {
    first_ = lowest_port + 10 * (random() % (tens_of_ports - tens));
    int claimed = 0;
    while (claimed < tens && claim_ten(first_ + 10 * claimed)) ++claimed;
    if (claimed == tens) return;
    release();
  }
  throw std::runtime_error("found no free ports");
}

// The claim is a name in the abstract socket namespace, which the kernel frees if the test dies.
bool Ports::claim_ten(int from) {
  using Local = boost::asio::local::stream_protocol;
  Local::socket claim(loop(), Local());
  boost::system::error_code taken;
  if (claim.bind(Local::endpoint('\0' + ("troupe-test-ports-" + std::to_string(from))), taken)) {
    return false;
  }
  claims_.push_back(claim.release());
  for (int port = from; port < from + 10; ++port) {
    if (!is_free(port)) return false;
  }
  return true;
}

void Ports::release() {
  for (const int claim : claims_) close(claim);
  claims_.clear();
}

}  // namespace troupe::harness
