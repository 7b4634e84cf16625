#include "support/files.h"

// Only this file is told the path, so that a compiler's cache serves the others in any clone.
const char* const leakbound::kSourceFolder = LEAKBOUND_SOURCE_DIR;
