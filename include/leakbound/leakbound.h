#pragma once

#include "leakbound/audit.h"
#include "leakbound/bounds.h"
#include "leakbound/coding.h"
#include "leakbound/counts.h"
#include "leakbound/design.h"
#include "leakbound/error.h"
#include "leakbound/matrix.h"
#include "leakbound/mechanism.h"
#include "leakbound/problem.h"
#include "leakbound/release.h"
#include "leakbound/table.h"
#include "leakbound/version.h"
