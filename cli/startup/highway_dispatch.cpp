// Highway 1.0.3's shared library spends 3 ms calibrating a timer as it loads, which is as long as
// a small design takes. The command needs only these two functions of it. With them here, the
// linker leaves the library out.

#include <hwy/highway.h>

#include "base/vector_targets.h"

#if defined(HWY_SHARED_DEFINE) && HWY_ARCH_X86_64 && HWY_MAJOR == 1 && HWY_MINOR == 0 && \
    HWY_PATCH <= 3
namespace hwy {

std::int64_t SupportedTargets() { return leakbound::runnable_vector_targets(); }

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

}  // namespace hwy
#endif
