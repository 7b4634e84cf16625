#include "leakbound/error.h"
#include "methods/construction.h"
#include "methods/figures.h"

namespace leakbound {

Construction singular_vector_method(const MethodInput&) { throw Error("PENDING"); }
void add_chi2_bounds(const MethodInput&, std::vector<PaperBound>&) {}
std::vector<Figure> chi2_figures() { return {}; }

}  // namespace leakbound
