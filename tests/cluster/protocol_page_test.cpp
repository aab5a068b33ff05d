#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "cluster/support/cluster.hpp"
#include "core/files.hpp"

namespace troupe::harness {
namespace {

TEST(ProtocolPage, ItsScriptPlaysWithTheCapnpToolAndAPlainSocket) {
  const std::string page = read_file(TROUPE_SOURCE_DIR "/docs/reference/protocol.md");
  const std::size_t start = page.find('\n', page.find("```bash"));
  const std::string script = page.substr(start, page.find("```", start) - start);

  Cluster cluster;
  std::filesystem::create_symlink(TROUPE_SOURCE_DIR "/schema", cluster.file("schema"));
  const std::string here =
      boost::replace_all_copy(script, "7700", std::to_string(cluster.node(0).port()));
  const Finished run =
      Process({"/bin/bash", "-ec", fmt::format("cd '{}'{}", cluster.file(""), here)}).wait();

  EXPECT_EQ(run.exit_code, 0) << run.err;
  for (const char* heard :
       {"account = \"ann\"", "scene = (", "snapshot = (", "stepRight", "ack = 1"}) {
    EXPECT_THAT(run.out, testing::HasSubstr(heard));
  }
}

}  // namespace
}  // namespace troupe::harness
