#include "leakbound/table.h"

namespace leakbound {

struct TableCache::State {};

TableCache::TableCache() : state_(std::make_shared<State>()) {}

}  // namespace leakbound
