#include "lua/sandbox/heap.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

namespace troupe::lua {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t max_chunks = 0;  // The sanitizer must see each block.
#else
constexpr std::size_t max_chunks = 16;
#endif

constexpr std::size_t largest_pooled_block = 8192;
constexpr std::size_t cache_line_bytes = 64;

struct SizeClass {
  std::size_t index;
  std::size_t bytes;
};

/// Sizes rise by 8 bytes up to 256, and then by a quarter of the power of two below them. Lua's
/// arrays and hash parts fit these exactly.
constexpr SizeClass size_class_of(std::size_t size) {
  const std::size_t last = size - 1;
  if (size <= 256) return {last / 8, (last / 8 + 1) * 8};
  const std::size_t shift = std::bit_width(last) - 3;
  return {4 * shift + 4 + (last >> shift), ((last >> shift) + 1) << shift};
}

}  // namespace

void* Heap::resize(void* block, std::size_t old_size, std::size_t size) {
  if (block == nullptr) return allocate(size);
  if (std::min(old_size, size) > largest_pooled_block) return std::realloc(block, size);
  void* moved = allocate(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(old_size, size));
  release(block, old_size);
  return moved;
}

void* Heap::allocate(std::size_t size) {
  static_assert(size_class_of(largest_pooled_block).index + 1 == size_classes);
  if (size > largest_pooled_block) return std::malloc(size);
  const SizeClass size_class = size_class_of(size);
  if (FreeBlock* block = free_[size_class.index]) {
    free_[size_class.index] = block->next;
    return block;
  }
  if (unused_bytes_ < size_class.bytes && !add_chunk()) return std::malloc(size);
  unused_bytes_ -= size_class.bytes;
  unused_ += size_class.bytes;
  return unused_ - size_class.bytes;
}

void Heap::release(void* block, std::size_t size) {
  if (block == nullptr) return;
  if (!owns(block, size)) return std::free(block);
  FreeBlock*& first = free_[size_class_of(size).index];
  first = new (block) FreeBlock{first};
}

bool Heap::add_chunk() {
  is_full_ = is_full_ || chunks_.size() == max_chunks;
  if (is_full_) return false;
  chunks_.push_back(std::make_unique_for_overwrite<Chunk>());
  unused_ = chunks_.back()->data();
  unused_bytes_ = sizeof(Chunk);
  return true;
}

bool Heap::owns(const void* block, std::size_t size) const {
  if (size > largest_pooled_block) return false;
  const auto address = [](const void* at) { return reinterpret_cast<std::uintptr_t>(at); };
  return !is_full_ || std::ranges::any_of(chunks_, [&](const auto& chunk) {
    return address(block) - address(chunk.get()) < sizeof(Chunk);
  });
}

void Heap::prefetch() const {
  asm volatile("");  // Without this, GCC removes calls to a function that only prefetches.
  for (const auto& chunk : chunks_) {
    const std::size_t used = sizeof(Chunk) - (chunk == chunks_.back() ? unused_bytes_ : 0);
    for (std::size_t at = 0; at < used; at += cache_line_bytes) {
      __builtin_prefetch(&(*chunk)[at], 0, 2);
    }
  }
}

}  // namespace troupe::lua
