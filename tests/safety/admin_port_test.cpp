// The limits of the admin port's HTTP server, which docs/operate/security.md states.
#include <deque>

#include "safety/site.hpp"

namespace troupe::harness {
namespace {

bots::Gateway admin_port_of(Site& site) {
  return on_loopback(site.node(0).port() + 2);
}

TEST(AdminPort, RefusesALargeBodyByItsDeclaredLengthAndTheToken) {
  Site site;
  const std::vector<std::pair<std::string, int>> limits{{"", 4 << 10},
                                                        {site.secret("backend.token"), 256 << 10},
                                                        {site.secret("admin.token"), 256 << 20}};
  for (const auto& [token, limit] : limits) {
    Wire wire(admin_port_of(site));
    wire.send(fmt::format(
        "POST /api/reload HTTP/1.1\r\nAuthorization: Bearer {}\r\nContent-Length: {}\r\n\r\n",
        token, limit + 1));
    EXPECT_THAT(wire.wait_until_closed(), StartsWith("HTTP/1.1 413")) << limit;
  }
  EXPECT_EQ(fetch(site.node(0), {"POST", "/api/reload", "", std::string(4 << 10, 'x')}).status,
            401);
}

TEST(AdminPort, ClosesOnAHeadThatIsTooLarge) {
  Site site;
  const auto response_with_padding = [&](std::size_t bytes) {
    Wire wire(admin_port_of(site));
    wire.send("GET /healthz HTTP/1.1\r\nPadding: " + std::string(bytes, 'x') + "\r\n\r\n");
    return wire.wait_until_closed();
  };
  EXPECT_THAT(response_with_padding(7 << 10), StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(response_with_padding(10 << 10), "");

  Wire in_parts(admin_port_of(site));
  in_parts.send("GET /healthz HTTP/1.1\r\n");
  for (int part = 0; part < 5 && !in_parts.is_closed(); ++part) {
    std::string fields;
    for (int field = 0; field < 20; ++field) fields += "Padding: " + std::string(89, 'x') + "\r\n";
    in_parts.send(fields);
    pass_time(20ms);
  }
  if (!in_parts.is_closed()) in_parts.send("\r\n");
  EXPECT_EQ(in_parts.wait_until_closed(), "");
}

TEST(AdminPort, TakesAChunkedBodyButNotAnEndlessSizeLine) {
  Site site;
  const std::string head = "POST /api/announce HTTP/1.1\r\nTransfer-Encoding: chunked\r\n";
  Wire valid(admin_port_of(site));
  valid.send(head + "Authorization: Bearer " + site.secret("admin.token") +
             "\r\n\r\n3\r\nhel\r\n2\r\nlo\r\n0\r\n\r\n");
  EXPECT_THAT(valid.wait_until_closed(), HasSubstr(R"({"announced":"hello"})"));

  const auto start = Clock::now();
  Wire endless(admin_port_of(site));
  endless.send(head + "\r\n1;" + std::string(100 << 10, 'x'));
  EXPECT_EQ(endless.wait_until_closed(), "");
  EXPECT_LT(Clock::now() - start, 20s) << "only the body's timeout has closed it";
}

TEST(AdminPort, SlowClientsHoldNoWorkerAndAreClosedEvenIfTheyTrickle) {
  Site site;
  std::deque<Wire> slow;
  for (int i = 0; i < 20; ++i) {
    slow.emplace_back(admin_port_of(site)).send("GET /healthz HTTP/1.1\r\nPadding: ");
  }
  const Repeat trickle(100ms, [&] {
    for (Wire& wire : slow) {
      if (!wire.is_closed()) wire.send("x");
    }
  });
  pass_time(300ms);
  EXPECT_EQ(site.api("GET", "status").status, 200);
  pass_time(100ms);
  EXPECT_EQ(std::ranges::count_if(slow, &Wire::is_closed), 0) << "the request had to wait for them";
  for (Wire& wire : slow) EXPECT_EQ(wire.wait_until_closed(), "");
}

TEST(AdminPort, ClosesConnectionsPastItsLimitAndServesAgainAfterwards) {
  Site site;
  std::deque<Wire> idle;
  for (int i = 0; i < 260; ++i) idle.emplace_back(admin_port_of(site));
  const auto closed = [&] { return std::ranges::count_if(idle, &Wire::is_closed); };
  wait_for("the refusals", [&] { return closed() >= 4; });
  EXPECT_EQ(closed(), 4);
  idle.clear();
  EXPECT_TRUE(eventually([&] {
    Wire wire(admin_port_of(site));
    wire.send("GET /healthz HTTP/1.1\r\n\r\n");
    return wire.wait_until_closed().starts_with("HTTP/1.1 200");
  }));
}

}  // namespace
}  // namespace troupe::harness
