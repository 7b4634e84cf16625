#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound {

/// The position in `available` of each wanted column. Throws InputError for a name that is
/// unknown, giving the nearest one, and for a name that several columns share.
std::vector<std::size_t> find_columns(const Columns& available, const Columns& wanted);

/// Gives the nearest name, or else lists them.
std::string unknown_column_message(const std::string& name, const Columns& available);

/// Each name once, in order of first appearance.
Columns union_of(std::initializer_list<Columns> lists);

template <typename Item>
std::vector<Item> pick(const std::vector<Item>& items, const std::vector<std::size_t>& positions) {
  std::vector<Item> picked;
  picked.reserve(positions.size());
  for (const std::size_t position : positions) {
    picked.push_back(items[position]);
  }
  return picked;
}

bool has_column(const Columns& columns, std::string_view name);
bool has_columns(const Columns& columns, const Columns& names);

/// `name`, or if that is taken the first of name_2, name_3 and so on that is free.
std::string unused_name(const std::string& name, const Columns& taken);

/// The names as a set. Throws InputError, which calls the list `field`, if one is there twice.
std::set<std::string> distinct_names(std::string_view field, const Columns& columns);

/// Throws InputError unless there are secret and useful columns, and none has two roles.
void validate_roles(const Columns& secret, const Columns& useful, const Columns& keep = {});

}  // namespace leakbound
