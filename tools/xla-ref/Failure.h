// Ends the program with a message and exit code 1 when XLA reports an error.

#ifndef XLA_REF_FAILURE_H
#define XLA_REF_FAILURE_H

#include "absl/status/statusor.h"
#include <cstdlib>
#include <iostream>
#include <string>

namespace xla::ref {

[[noreturn]] inline void fail(const std::string &message) {
  std::cerr << "xla-ref: " << message << "\n";
  std::exit(1);
}

inline void check(const absl::Status &status) {
  if (!status.ok())
    fail(std::string(status.message()));
}

template <typename T>
T take(absl::StatusOr<T> value) {
  check(value.status());
  return std::move(*value);
}

} // namespace xla::ref

#endif // XLA_REF_FAILURE_H
