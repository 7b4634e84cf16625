#include "leakbound/error.h"
#include "methods/construction.h"
#include "methods/figures.h"

namespace leakbound {

Construction linear_program_method(const MethodInput&) { throw Error("PENDING"); }
void add_l1_bounds(const MethodInput&, std::vector<PaperBound>&) {}
std::vector<Figure> l1_figures() { return {}; }

}  // namespace leakbound
