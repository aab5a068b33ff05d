#include "bots/mock_gateway.hpp"

#include <boost/asio/write.hpp>

#include "room/encoding.hpp"
#include "schema/script.capnp.h"
#include "schema/world.capnp.h"

namespace troupe::bots {
namespace {

using boost::asio::ip::tcp;
using boost::system::error_code;

constexpr std::uint16_t mock_handle = 1;

template <class Body>
typename Body::Builder init_body(wire::RoomData::Builder data, std::uint64_t tick,
                                 std::uint32_t epoch) {
  data.setRoom(MockGateway::room);
  data.setEpoch(epoch);
  data.setTick(tick);
  return data.getBody().initAs<Body>();
}

}  // namespace

void MockGateway::Peer::send(const std::function<void(Reply)>& fill, std::uint32_t request) {
  capnp::MallocMessageBuilder message;
  auto reply = message.initRoot<wire::ServerMessage>();
  reply.setRequest(request);
  fill(reply);
  Bytes bytes;
  room::append_framed(bytes, message);
  send_bytes(bytes);
}

void MockGateway::Peer::send_bytes(ByteSpan bytes) {
  error_code client_has_gone;
  boost::asio::write(socket, boost::asio::buffer(bytes.data(), bytes.size()), client_has_gone);
}

void MockGateway::Peer::send_view(std::uint32_t new_epoch, std::uint32_t ack,
                                  std::uint32_t request) {
  epoch = new_epoch;
  const auto joined = [&](Reply reply) {
    reply.initJoined().setEpoch(epoch);
    reply.getJoined().setStay(stay);
    reply.getJoined().setRewoundEpoch(rewound_epoch);
    reply.getJoined().initRoom().setId(room);
    reply.getJoined().getRoom().setKind(kind);
  };
  send(joined, request);
  send_scene();
  send_snapshot();
  send_ack(ack);
}

void MockGateway::Peer::send_scene() {
  send([&](Reply reply) { init_body<wire::world::Scene>(reply.initScene(), tick, epoch); });
}

void MockGateway::Peer::send_refusal(std::uint32_t input, const char* reason) {
  send([&](Reply reply) {
    reply.initRefusal().setReason(reason);
    reply.getRefusal().setInput(input);
  });
}

void MockGateway::Peer::send_answer(std::uint32_t input, std::uint32_t request, const Bytes& value,
                                    const char* refusal) {
  const auto answer = [&](Reply reply) {
    reply.initAnswer().setInput(input);
    reply.getAnswer().setValue(room::as_data(value));
    reply.getAnswer().setRefusal(refusal);
  };
  send(answer, request);
}

void MockGateway::Peer::send_snapshot(int hp) {
  send([&](Reply reply) {
    if (kind != "world") {
      init_body<wire::script::Update>(reply.initSnapshot(), tick, epoch);
      return;
    }
    auto snapshot = init_body<wire::world::Snapshot>(reply.initSnapshot(), tick, epoch);
    snapshot.initOwn().setHandle(mock_handle);
    auto self = snapshot.initCreatures(1)[0];
    self.setHandle(mock_handle);
    self.setHp(hp);
  });
}

void MockGateway::Peer::send_casts(unsigned count) {
  send([&](Reply reply) {
    auto frame = init_body<wire::world::Frame>(reply.initFrame(), ++tick, epoch);
    for (auto event : frame.initEvents(count)) {
      event.setWho(mock_handle);
      event.setCast(1);
    }
  });
}

void MockGateway::Peer::send_patches(const Bytes& state, const Bytes& view) {
  send([&](Reply reply) {
    auto update = init_body<wire::script::Update>(reply.initFrame(), ++tick, epoch);
    update.setState(room::as_data(state));
    update.setView(room::as_data(view));
  });
}

void MockGateway::Peer::send_ack(std::uint32_t number) {
  send([&](Reply reply) { reply.setAck(number); });
}

MockGateway::MockGateway(boost::asio::io_context& loop)
    : acceptor_(loop, {boost::asio::ip::address_v4::loopback(), 0}),
      port_(acceptor_.local_endpoint().port()) {
  accept();
}

void MockGateway::accept() {
  acceptor_.async_accept([this](error_code error, tcp::socket socket) {
    if (error) return;
    socket.set_option(tcp::no_delay(true));
    peers_.push_back({std::move(socket)});
    peers_.back().kind = kind;
    read(peers_.back());
    accept();
  });
}

void MockGateway::read(Peer& peer) {
  const auto use = [this, &peer](ByteSpan message) {
    room::read_plain(message,
                     [&](auto root) { take(peer, root.template getAs<wire::ClientMessage>()); });
    return true;
  };
  peer.socket.async_read_some(
      boost::asio::buffer(peer.buffer), [this, &peer, use](error_code error, std::size_t size) {
        if (error) return;
        peer.splitter.feed(ByteSpan(peer.buffer).first(size), max_message_size, use);
        read(peer);
      });
}

void MockGateway::take(Peer& peer, Request request) {
  if (request.isInput()) inputs.push_back(request.getInput().getNumber());
  if (request.isPing()) ++pings;
  if (intercept(peer, request)) return;

  if (request.isLogin()) {
    welcome(peer, request);
  } else if (request.isJoinByName() || request.isCreate()) {
    peer.send_view(1, 0, request.getRequest());
  } else if (request.isInput()) {
    const auto input = request.getInput();
    if (kind == "world") {
      peer.send_casts(input.isPlay() && input.getPlay().getAs<wire::world::Input>().isCast());
    }
    peer.send_ack(input.getNumber());
  } else if (request.isResync()) {
    peer.send_snapshot();
  } else if (request.isLeave()) {
    ++leaves;
    peer.send([](Reply reply) { reply.initLeft().setReason("asked"); }, request.getRequest());
  } else {
    peer.send([](Reply reply) { reply.setPong(); }, request.getRequest());
  }
}

void MockGateway::welcome(Peer& peer, Request request) {
  const auto login = request.getLogin();
  logins.emplace_back(login.isResume() ? "resume" : login.getGuest().cStr());
  const std::uint64_t held_by = login.isResume() ? login.getResume().getRoom() : 0;
  const auto fill = [&](Reply reply) {
    auto welcome = reply.initWelcome();
    welcome.setAccount(login.isResume() ? login.getResume().getAccount() : login.getGuest());
    welcome.initResumeSecret(16);
    welcome.setHeartbeatMs(10'000);
    welcome.setRoom(held_by);
    auto gateways = welcome.initGateways(others.size());
    for (unsigned i = 0; i < others.size(); ++i) {
      gateways[i].setHost(others[i].host);
      gateways[i].setPort(others[i].port);
    }
  };
  peer.send(fill, request.getRequest());
  if (held_by != 0) peer.send_view(1, ack_on_resume);
}

}  // namespace troupe::bots
