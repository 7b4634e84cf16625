#pragma once

// The files *_surface.cpp use every public name, as a user's program may. They stop compiling when
// a name is lost, when fields change their order, or when a type or a parameter changes, and not
// when something is added. Add a line for each new name, and never change or remove one.

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <type_traits>

#include "leakbound/leakbound.h"

namespace leakbound::promise {

using std::optional;
using std::same_as;
using std::size_t;
using std::uint64_t;
using std::vector;
using Path = std::filesystem::path;
using Text = std::string;
using Texts = std::vector<std::string>;

/// Any value of that type, in an expression that is never evaluated.
template <typename Type>
Type a();

/// A struct that a user can fill in and copy.
template <typename Type>
constexpr bool kIsWritable = std::is_aggregate_v<Type> && std::copyable<Type>;

template <typename Enum>
constexpr bool all_differ(std::initializer_list<Enum> values) {
  return std::ranges::all_of(values,
                             [&](Enum value) { return std::ranges::count(values, value) == 1; });
}

}  // namespace leakbound::promise
