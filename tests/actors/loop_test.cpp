#include <gtest/gtest.h>

#include <boost/asio/post.hpp>
#include <caf/actor_system_config.hpp>

#include "actors/stand_in.hpp"

namespace troupe::test {
namespace {

using namespace actors;

using RecorderActor = Accepting<Mute, DeliverFrame>;
static_assert(is_direct<DeliverFrame> && !is_direct<Mute>);

/// Passes on the number in each message, and quits at 0.
class Recorder final : public LoopActor<Recorder, RecorderActor> {
 public:
  Recorder(caf::actor_config& config, Loop& loop, const Context& node, Tray<int>* numbers)
      : LoopActor(config, loop, node), numbers_(numbers) {}

  void start() { numbers_->put(100); }
  void on_exit() override { numbers_->put(-1); }
  void on(Mute mute) { numbers_->put(static_cast<int>(mute.length.count())); }

  void on(const DeliverFrame& message) {
    numbers_->put(static_cast<int>(message.delivery));
    if (message.delivery == 0) quit();
  }

 private:
  Tray<int>* numbers_;
};

class DirectMessages : public testing::Test {
 protected:
  DirectMessages() {
    system_.await_actors_before_shutdown(false);
    recorder_ = spawn_on<Recorder>(loop_, node_, &numbers_);
    loop_.start("test");
    EXPECT_EQ(numbers_.take(), 100);
  }

  ~DirectMessages() override { loop_.stop(); }

  void direct(std::size_t number) { tell(recorder_, DeliverFrame{nullptr, number}); }
  void mailed(int number) { tell(recorder_, Mute{std::chrono::milliseconds(number)}); }

  caf::actor_system_config config_;
  caf::actor_system system_{config_};
  const Settings settings_{};
  const room::Registry kinds_{};
  Metrics metrics_;
  Tray<int> numbers_;
  Context node_{settings_, kinds_, metrics_};
  Loop loop_{system_, metrics_};
  RecorderActor recorder_;
};

TEST_F(DirectMessages, KeepTheirPlaceAmongTheOthers) {
  boost::asio::post(loop_.io(), [this] {
    direct(1);
    mailed(2);
    direct(3);
    mailed(4);
  });
  for (const int expected : {1, 2, 3, 4}) EXPECT_EQ(numbers_.take(), expected);
}

TEST_F(DirectMessages, MayEndTheirActor) {
  boost::asio::post(loop_.io(), [this] {
    direct(0);
    direct(1);
  });
  EXPECT_EQ(numbers_.take(), 0);
  EXPECT_EQ(numbers_.take(), -1);
}

}  // namespace
}  // namespace troupe::test
