#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string_view>
#include <typeinfo>

#include "leakbound/error.h"

namespace leakbound {

/// Succeeds when `action` throws exactly `Expected`, with each of `parts` in its message.
template <class Expected = InputError, class Action>
testing::AssertionResult fails_with(const Action& action,
                                    std::initializer_list<std::string_view> parts) {
  try {
    action();
  } catch (const Error& error) {
    if (typeid(error) != typeid(Expected)) {
      return testing::AssertionFailure() << "another kind of error: " << error.what();
    }
    for (const std::string_view part : parts) {
      if (std::string_view(error.what()).find(part) == std::string_view::npos) {
        return testing::AssertionFailure() << '"' << part << "\" is not in: " << error.what();
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace leakbound
