#pragma once

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/role.hpp>
#include <optional>

#include "net/transport.hpp"

namespace troupe::net {

/// A Transport as the stream that Beast expects. Each write is taken whole and at once, so frames
/// that go round Beast never cut into its own.
class FedStream {
 public:
  using ErrorCode = boost::system::error_code;
  using executor_type = boost::asio::io_context::executor_type;  // NOLINT: Asio's name

  FedStream(Transport& transport, executor_type executor)
      : transport_(transport), executor_(executor) {}

  executor_type get_executor() const { return executor_; }
  std::size_t unread() const { return unread_.size(); }

  /// Completes a waiting read before it returns.
  void feed(ByteSpan bytes) {
    if (!reader_) return append(unread_, bytes);
    const std::size_t size =
        boost::asio::buffer_copy(room_, boost::asio::buffer(bytes.data(), bytes.size()));
    append(unread_, bytes.subspan(size));
    take_reader()(ErrorCode(), size);
  }

  /// Fails the waiting read and all later ones.
  void end() {
    has_ended_ = true;
    if (reader_) complete(take_reader(), boost::asio::error::eof, 0);
  }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    if (has_ended_) return complete(std::move(handler), boost::asio::error::eof, 0);
    if (unread_.empty() && boost::asio::buffer_size(buffers) > 0) {
      room_ = *boost::asio::buffer_sequence_begin(buffers);
      reader_.emplace(std::move(handler));
      return;
    }
    const std::size_t size = boost::asio::buffer_copy(buffers, boost::asio::buffer(unread_));
    unread_.erase(unread_.begin(), unread_.begin() + size);
    complete(std::move(handler), {}, size);
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    Bytes bytes(boost::asio::buffer_size(buffers));
    boost::asio::buffer_copy(boost::asio::buffer(bytes), buffers);
    if (!has_ended_) transport_.send(bytes);
    complete(std::move(handler), {}, bytes.size());
  }

  // Beast finds these two by name. The transport's owner does the closing.
  template <class Handler>
  friend void async_teardown(boost::beast::role_type, FedStream& stream, Handler handler) {
    boost::asio::post(stream.executor_,
                      boost::beast::bind_front_handler(std::move(handler), ErrorCode()));
  }
  friend void beast_close_socket(FedStream& stream) { stream.end(); }

 private:
  using Reader = boost::asio::any_completion_handler<void(ErrorCode, std::size_t)>;

  Reader take_reader() {
    Reader reader = std::move(*reader_);
    reader_.reset();
    return reader;
  }

  template <class Handler>
  void complete(Handler handler, ErrorCode error, std::size_t size) {
    boost::asio::post(executor_, [handler = std::move(handler), error, size]() mutable {
      std::move(handler)(error, size);
    });
  }

  Transport& transport_;
  executor_type executor_;
  Bytes unread_;
  boost::asio::mutable_buffer room_;
  std::optional<Reader> reader_;  ///< Boost 1.81 recurses without end when one is assigned.
  bool has_ended_ = false;
};

}  // namespace troupe::net
