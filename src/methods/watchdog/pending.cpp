#include "leakbound/error.h"
#include "methods/construction.h"
#include "methods/figures.h"

namespace leakbound {

Construction watchdog_method(const MethodInput&) { throw Error("PENDING"); }
Construction subset_merging_method(const MethodInput&) { throw Error("PENDING"); }
void add_watchdog_bounds(const MethodInput&, std::vector<PaperBound>&) {}
std::vector<Figure> watchdog_figures() { return {}; }

}  // namespace leakbound
