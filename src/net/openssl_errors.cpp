// OpenSSL reports a read or a write as failed if the thread's error queue holds anything, and CAF
// 0.17 never empties it. One peer's death, or one stranger at the cluster port, would then end
// every other connection on CAF's thread. These two take the place of OpenSSL's, and empty it
// first.

#include <dlfcn.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

namespace {

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
int SSL_read(SSL* ssl, void* buf, int num) {
  static auto* const read = original<decltype(SSL_read)>("SSL_read");
  if (ERR_peek_error() != 0) ERR_clear_error();
  return read(ssl, buf, num);
}

int SSL_write(SSL* ssl, const void* buf, int num) {
  static auto* const write = original<decltype(SSL_write)>("SSL_write");
  if (ERR_peek_error() != 0) ERR_clear_error();
  return write(ssl, buf, num);
}
// NOLINTEND(readability-identifier-naming)
