#pragma once

#include <cerrno>
#include <string>

#include "base/message.h"
#include "leakbound/error.h"

namespace leakbound {

/// Throws the kind of InputError that fits a name which the system refused with the errno `code`.
[[noreturn]] inline void refuse_name(int code, const Message& message) {
  if (code == ENOENT) {
    throw MissingFileError(message);
  }
  throw InputError(message);
}

/// Throws an error of the same kind as `cause`, with a message that says more.
[[noreturn]] inline void refuse_as(const InputError& cause, const Message& message) {
  refuse_name(dynamic_cast<const MissingFileError*>(&cause) != nullptr ? ENOENT : 0, message);
}

}  // namespace leakbound
