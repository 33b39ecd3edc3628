#include "base/tc-random.h"

#include <math.h>

double tc_random_normal(GRand *random) {
  double radius = sqrt(-2 * log(1 - g_rand_double(random)));
  return radius * cos(2 * G_PI * g_rand_double(random));
}

double tc_random_scale(GRand *random, double low, double high) {
  return low * pow(high / low, g_rand_double(random));
}

gboolean tc_random_chance(GRand *random, double probability) {
  return g_rand_double(random) < probability;
}
