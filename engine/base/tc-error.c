#include "base/tc-error.h"

G_DEFINE_QUARK(tricine, tc_error)
