#pragma once

#include <memory>
#include <stdexcept>

#include "leakbound/message.h"

namespace leakbound {

/// The base of every error that the library throws. Thrown as itself when the cause lies outside
/// the caller's input, such as a full disk.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  explicit Error(const detail::Message& message);

  /// The same as what(), but as data, for a front end that spells options in its own way.
  [[nodiscard]] detail::Message message() const;

 private:
  std::shared_ptr<const detail::Message> message_;
};

/// A table, a mechanism file or an option cannot be used. The message names the cause.
class InputError : public Error {
 public:
  using Error::Error;
};

/// An input does not exist, or the folder of an output does not.
class MissingFileError : public InputError {
 public:
  using InputError::InputError;
};

/// A mechanism leaks more than its criterion allows.
class BoundError : public Error {
 public:
  using Error::Error;
};

}  // namespace leakbound
