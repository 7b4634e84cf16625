#include "bindings.h"
#include "present/html/markup.h"
#include "texts.h"

namespace leakbound::python {

void bind_report(nb::module_& module) {
  module.def("framed_page", [](nb::handle page, nb::handle title, int height_pixels) {
    return to_python(framed_page(from_python(page), from_python(title), height_pixels));
  });
}

}  // namespace leakbound::python
