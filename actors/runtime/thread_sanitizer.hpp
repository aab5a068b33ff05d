#pragma once

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

/// CAF orders an actor's messages and its end with atomics, in a library that ThreadSanitizer
/// cannot see into. These state that order, and do nothing in other builds.
namespace troupe::actors::thread_sanitizer {

#ifdef __SANITIZE_THREAD__
inline void release(void* actor) {
  __tsan_release(actor);
}
inline void acquire(void* actor) {
  __tsan_acquire(actor);
}
#else
inline void release(void* /*actor*/) {}
inline void acquire(void* /*actor*/) {}
#endif

}  // namespace troupe::actors::thread_sanitizer
