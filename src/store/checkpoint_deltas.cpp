#include "store/checkpoint_deltas.hpp"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <utility>

// A delta is a Zstandard frame that was compressed with its base as the prefix.
namespace troupe::store {
namespace {

// Zstandard reaches back at most 2 to the power of this many bytes.
constexpr int min_window_log = 10;
constexpr int max_window_log = 30;

}  // namespace

CheckpointDeltas::CheckpointDeltas() : compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {}

void CheckpointDeltas::encode(RoomRecord& record) {
  for (Checkpoint& checkpoint : record.checkpoints) encode(record.progress.room, checkpoint);
}

void CheckpointDeltas::encode(RoomId room, Checkpoint& checkpoint) {
  const auto base = bases_.find(room);
  const bool has_base = base != bases_.end();
  if (checkpoint.is_interim && has_base && checkpoint.tick > base->second.tick) {
    if (auto delta = make_delta(base->second.state, checkpoint.state)) {
      checkpoint.state = std::move(*delta);
      checkpoint.is_delta = true;
    }
    return;
  }
  // From here on, the checkpoint is stored whole. If it has the base's tick, it takes that row.
  if (has_base) bases_.erase(base);
  if (checkpoint.state.size() < min_state_bytes || (!has_base && !checkpoint.is_interim)) return;
  checkpoint.is_interim = false;
  bases_[room] = {checkpoint.tick, checkpoint.state};
}

std::optional<Bytes> CheckpointDeltas::make_delta(const Bytes& base, const Bytes& state) {
  ZSTD_CCtx* const zstd = compressor_.get();
  const int size_log = static_cast<int>(std::bit_width(base.size() + state.size()));
  ZSTD_CCtx_reset(zstd, ZSTD_reset_session_and_parameters);
  ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(zstd, ZSTD_c_windowLog,
                         std::clamp(size_log, min_window_log, max_window_log));
  // The default table is too small to index a large base.
  ZSTD_CCtx_setParameter(zstd, ZSTD_c_hashLog, std::clamp(size_log - 3, 10, 24));
  ZSTD_CCtx_refPrefix(zstd, base.data(), base.size());

  Bytes delta(ZSTD_compressBound(state.size()));
  const std::size_t size =
      ZSTD_compress2(zstd, delta.data(), delta.size(), state.data(), state.size());
  if (ZSTD_isError(size) != 0) return std::nullopt;
  delta.resize(size);
  return delta;
}

std::optional<Bytes> apply_delta(const Bytes& base, const Bytes& delta) {
  // The codes for an error and for an unknown size are above this bound too.
  const auto size = ZSTD_getFrameContentSize(delta.data(), delta.size());
  if (size > std::size_t{1} << max_window_log) return std::nullopt;

  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_refPrefix(zstd.get(), base.data(), base.size());
  Bytes state(size);
  const std::size_t written =
      ZSTD_decompressDCtx(zstd.get(), state.data(), state.size(), delta.data(), delta.size());
  if (written != size) return std::nullopt;
  return state;
}

}  // namespace troupe::store
