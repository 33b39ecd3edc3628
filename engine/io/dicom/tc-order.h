/* For comparing by several keys in turn. */
#pragma once

#include <glib.h>

/* -1, 0 or 1, like strcmp(); 0 if either is unknown. */
static inline int tc_order(double a, double b) {
  return (a > b) - (a < b);
}

static inline int tc_first_difference(const int *orders, gsize count) {
  for (gsize i = 0; i < count; i++)
    if (orders[i] != 0)
      return orders[i];
  return 0;
}
