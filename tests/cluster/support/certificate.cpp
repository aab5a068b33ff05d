#include "cluster/support/certificate.hpp"

#include <filesystem>
#include <stdexcept>

namespace troupe::harness {

void make_certificate(const std::string& name, const Words& key) {
  const std::string subject = "/CN=" + std::filesystem::path(name).filename().string();
  const Words request{"/usr/bin/env", "openssl", "req", "-x509", "-noenc", "-subj", subject};
  const Words output{"-out", name + ".crt", "-keyout", name + ".key"};
  const Finished result =
      Process(request + output + Words{"-addext", "subjectAltName=IP:127.0.0.1", "-newkey"} + key)
          .wait();
  if (result.exit_code != 0) throw std::runtime_error("openssl failed: " + result.err);
}

}  // namespace troupe::harness
