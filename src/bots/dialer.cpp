#include "bots/dialer.hpp"

#include <algorithm>

namespace troupe::bots {
namespace {

/// If a dial has had no answer for this long, the next address is dialled in parallel.
constexpr auto head_start = std::chrono::seconds(1);

}  // namespace

/// One attempt to connect. A call to the dialer or its listener may destroy it, so such a call must
/// be the last thing that a function does.
struct Dialer::Dial final : Transport::Receiver {
  Dial(Dialer& owner, Gateway address, Time now)
      : dialer(owner),
        gateway(std::move(address)),
        started_at(now),
        transport(dial(owner.loop_, gateway, *this)) {}

  void on_open() override {
    is_open = true;
    dialer.listener_.on_open();
  }

  void on_bytes(ByteSpan bytes) override {
    is_taken() ? dialer.listener_.on_bytes(bytes) : dialer.fail(*this, "it spoke before the login");
  }

  void on_closed(const std::string& cause) override {
    is_taken() ? dialer.listener_.on_closed(cause) : dialer.fail(*this, cause);
  }

  bool is_taken() const { return transport == nullptr; }

  Dialer& dialer;
  Gateway gateway;
  Time started_at;
  bool is_open = false;
  std::unique_ptr<Transport> transport;
};

Dialer::Dialer(boost::asio::io_context& loop, GatewayList& gateways, Listener& listener)
    : loop_(loop), gateways_(gateways), listener_(listener) {}

Dialer::~Dialer() = default;

void Dialer::dial_if_due(Time now) {
  std::optional<Gateway> gateway = gateways_.take_preferred(now);
  if (!gateway && (dials_.empty() || now - dials_.back()->started_at >= head_start)) {
    gateway = gateways_.take_next(now);
  }
  if (gateway) dials_.push_back(std::make_unique<Dial>(*this, std::move(*gateway), now));
}

void Dialer::fail_dials_started_by(Time started_at) {
  while (!dials_.empty() && dials_.front()->started_at <= started_at) {
    fail(*dials_.front(), "no answer");
  }
}

std::optional<Dialer::Opened> Dialer::take_open() {
  const auto open = std::ranges::find_if(dials_, &Dial::is_open);
  if (open == dials_.end()) return std::nullopt;
  taken_ = std::move(*open);
  dials_.erase(open);
  return Opened{taken_->gateway, std::move(taken_->transport)};
}

void Dialer::stop() {
  dials_.clear();
}

void Dialer::fail(Dial& dial, const std::string& cause) {
  const Gateway gateway = dial.gateway;
  dials_.remove_if([&](const auto& each) { return each.get() == &dial; });
  listener_.on_failed_dial(gateway, cause);
}

}  // namespace troupe::bots
