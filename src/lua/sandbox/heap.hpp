#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace troupe::lua {

/// The allocator of one Lua state. It keeps the state's objects together in a few large chunks.
///
/// Other rooms run between two ticks of a room, so its tables have left the processor's cache by
/// then. Loading them one by one, by following pointers, is slow. prefetch() loads the chunks many
/// times faster.
///
/// A freed block is reused only for a block of the same size class, so the chunks are limited to
/// about the size of a cache. Beyond that, and for large blocks, the heap uses malloc().
class Heap {
 public:
  /// Works like realloc(), but the caller gives the old size. Blocks are aligned to 8 bytes.
  void* resize(void* block, std::size_t old_size, std::size_t size);
  void release(void* block, std::size_t size);

  void prefetch() const;

 private:
  static constexpr std::size_t size_classes = 52;

  struct FreeBlock {
    FreeBlock* next;
  };
  using Chunk = std::array<std::byte, 32 << 10>;

  void* allocate(std::size_t size);
  bool add_chunk();
  bool owns(const void* block, std::size_t size) const;

  std::array<FreeBlock*, size_classes> free_{};
  std::byte* unused_ = nullptr;  ///< The rest of the newest chunk.
  std::size_t unused_bytes_ = 0;
  bool is_full_ = false;
  std::vector<std::unique_ptr<Chunk>> chunks_;
};

}  // namespace troupe::lua
