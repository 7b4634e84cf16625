// LAPACK lets a program replace its handler of illegal arguments. Its own prints through the
// Fortran runtime, which nothing else that Clp calls has any need of.

#include <cstddef>
#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): the name is LAPACK's.
extern "C" void xerbla_(const char* routine, const int* argument, std::size_t length) {
  std::fprintf(stderr, "leakbound: argument %d of LAPACK's %.*s is illegal\n", *argument,
               static_cast<int>(length), routine);
  constexpr int kOtherFailure = 3;
  std::_Exit(kOtherFailure);
}
