#include <exception>

#include "bindings.h"
#include "leakbound/error.h"
#include "release/release_remarks.h"
#include "texts.h"

namespace leakbound::python {
namespace {

/// `kind` is a class of leakbound._base._errors.
void raise(const char* kind, const Error& error) {
  const nb::object exception =
      nb::module_::import_("leakbound._base._errors").attr(kind)(to_python(error.what()));
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const BoundError& error) {
    raise("BoundError", error);
  } catch (const MissingFileError& error) {
    raise("MissingFileError", error);
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

}  // namespace

void bind_errors(nb::module_& module) {
  nb::register_exception_translator(translate);
  module.attr("EXCESS_WARNING") = to_python("the bound does not hold on this table: ");
}

}  // namespace leakbound::python
