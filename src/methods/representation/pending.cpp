#include "leakbound/error.h"
#include "methods/construction.h"
#include "methods/figures.h"

namespace leakbound {

Construction representation_method(const MethodInput&) { throw Error("PENDING"); }
void add_information_bounds(const MethodInput&, std::vector<PaperBound>&) {}
std::vector<Figure> information_figures() { return {}; }

}  // namespace leakbound
