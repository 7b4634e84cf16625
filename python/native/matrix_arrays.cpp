// Numbers and cells as NumPy arrays and Python values.

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <memory>
#include <type_traits>
#include <utility>

#include "matrix_values.h"

namespace leakbound::python::matrices {
namespace {

template <typename Number>
nb::object array_of(std::vector<Number> numbers, std::initializer_list<std::size_t> shape) {
  using Numbers = std::vector<Number>;
  auto held = std::make_unique<Numbers>(std::move(numbers));
  const nb::capsule owner(held.get(), [](void* p) noexcept { delete static_cast<Numbers*>(p); });
  const nb::object array =
      nb::ndarray<nb::numpy, Number>(held.release()->data(), shape, owner).cast();
  // NumPy would take the integers for long long, a second type of the same width.
  return array.attr("view")(std::is_integral_v<Number> ? "int64" : "float64");
}

template <typename Number, typename Entry>
nb::object vector_of(const std::vector<Entry>& entries) {
  return array_of(std::vector<Number>(entries.begin(), entries.end()), {entries.size()});
}

template <typename Number, typename Entry>
nb::object matrix_of(const std::vector<std::vector<Entry>>& rows) {
  const std::size_t width = rows.empty() ? 0 : rows[0].size();
  std::vector<Number> numbers;
  numbers.reserve(rows.size() * width);
  for (const auto& row : rows) {
    numbers.insert(numbers.end(), row.begin(), row.end());
  }
  return array_of(std::move(numbers), {rows.size(), width});
}

}  // namespace

nb::object to_python(bool value) { return nb::bool_(value); }
nb::object to_python(double value) { return nb::float_(value); }
nb::object to_python(std::size_t value) { return nb::int_(value); }
nb::object to_python(const std::vector<double>& value) { return vector_of<double>(value); }
nb::object to_python(const std::array<double, 2>& value) {
  return array_of<double>({value[0], value[1]}, {2});
}
nb::object to_python(const std::vector<std::size_t>& value) {
  return vector_of<std::int64_t>(value);
}
nb::object to_python(const std::vector<std::uint32_t>& value) {
  return vector_of<std::int64_t>(value);
}
nb::object to_python(const Matrix& value) { return matrix_of<double>(value); }
nb::object to_python(const std::vector<std::vector<std::uint32_t>>& value) {
  return matrix_of<std::int64_t>(value);
}

nb::object to_python(const Cells& value) {
  nb::list cells;
  for (const std::string& cell : value) {
    cells.append(cell);
  }
  return nb::tuple(cells);
}

nb::object to_python(const Groups& value) {
  nb::list groups;
  for (const auto& group : value) {
    groups.append(to_python(group).attr("tolist")());
  }
  return groups;
}

nb::object to_python(const std::map<std::string, double>& value) {
  nb::dict numbers;
  for (const auto& [name, number] : value) {
    numbers[name.c_str()] = number;
  }
  return numbers;
}

nb::object to_python(const Counts& value) {
  nb::list rows;
  nb::list weights;
  for (const auto& [cells, weight] : value) {
    rows.append(to_python(cells));
    weights.append(weight.to_string());
  }
  return nb::make_tuple(to_python(value.columns()), rows, weights);
}

}  // namespace leakbound::python::matrices
