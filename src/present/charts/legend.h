#pragma once

#include <string>
#include <vector>

#include "present/charts/svg.h"
#include "present/html/markup.h"

namespace leakbound::svg {

struct Key {
  /// Drawn from x = 0 to 28, around y = 0.
  markup::Markup sample;
  std::string name;
};

/// The keys in as many rows as they need, from `top` down.
Drawing legend(const std::vector<Key>& keys, double width, double top);

}  // namespace leakbound::svg
