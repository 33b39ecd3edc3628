/* Distributions that GRand lacks. */
#pragma once

#include <glib.h>

/* Mean 0, standard deviation 1. */
double tc_random_normal(GRand *random);

/* Between `low` and `high`, both positive, with each ratio as likely as any other. */
double tc_random_scale(GRand *random, double low, double high);

gboolean tc_random_chance(GRand *random, double probability);
