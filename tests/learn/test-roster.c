#include "learn/tc-roster.h"

#include <string.h>

static GPtrArray *codes_of(int first, int count) {
  GPtrArray *codes = g_ptr_array_new_with_free_func(g_free);
  for (int i = first; i < first + count; i++) {
    g_autofree char *id = g_strdup_printf("P%05d", i);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, id, -1);
    g_ptr_array_add(codes, tc_roster_code(NULL, checksum));
  }
  return codes;
}

static guint count_held_out(const TcRoster *roster, const GPtrArray *codes) {
  guint count = 0;
  for (guint i = 0; i < codes->len; i++)
    count += tc_roster_holds_out(roster, codes->pdata[i]);
  return count;
}

static void test_about_a_fifth(void) {
  static const struct {
    guint patients, least, most;
  } cases[] = {{1, 0, 0}, {2, 1, 1}, {5, 1, 1}, {10, 1, 3}, {1000, 160, 240}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    for (int draw = 0; draw < 20; draw++) {
      g_autoptr(GPtrArray) codes = codes_of(1000 * draw, cases[i].patients);
      g_autoptr(TcRoster) roster = tc_roster_new(NULL);
      g_autoptr(GString) record = g_string_new(NULL);
      tc_roster_enrol(roster, codes, record);
      g_assert_cmpuint(count_held_out(roster, codes), >=, cases[i].least);
      g_assert_cmpuint(count_held_out(roster, codes), <=, cases[i].most);
    }
}

/* Each generation knows only the record, and is given some old patients and some new ones. */
static void test_once_and_for_good(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) record = g_string_new("The parent’s terms.\n");
  int sides[40] = {0};
  for (int generation = 0; generation < 60; generation++) {
    int first = g_rand_int_range(random, 0, 32);
    g_autoptr(GPtrArray) codes = codes_of(first, g_rand_int_range(random, 1, 9));
    g_autoptr(TcRoster) roster = tc_roster_new(record->str);
    tc_roster_enrol(roster, codes, record);
    for (guint i = 0; i < codes->len; i++) {
      int side = tc_roster_holds_out(roster, codes->pdata[i]) ? 1 : -1;
      g_assert_cmpint(sides[first + i], !=, -side);
      sides[first + i] = side;
    }
  }
}

static void test_codes(void) {
  g_autofree char *first = tc_roster_code("ab-1234", "0123456789abcdef00");
  g_autofree char *second = tc_roster_code(" AB-1234 ", "fedcba987654321000");
  g_assert_cmpstr(first, ==, second);
  g_assert_cmpuint(strlen(first), ==, 2); /* too little to find an ID by */
  g_autofree char *nameless = tc_roster_code(" ", "0123456789abcdef00");
  g_assert_cmpstr(nameless, ==, "0123456789abcdef");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/roster/about-a-fifth", test_about_a_fifth);
  g_test_add_func("/roster/once-and-for-good", test_once_and_for_good);
  g_test_add_func("/roster/codes", test_codes);
  return g_test_run();
}
