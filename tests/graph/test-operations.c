#include "cpu/tc-cpu.h"
#include "graph/tc-cases.h"

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(TcBackend) exact = tc_cpu_new(1, TC_CPU_EXACT);
  g_autoptr(TcBackend) fast = tc_cpu_new(2, TC_CPU_FAST);
  g_autoptr(TcBackend) by_frame = tc_cpu_new(2, TC_CPU_EXACT);
  tc_cpu_set_large_bytes(by_frame, 0);
  tc_cases_add_tests("/cpu/by-frame", by_frame, 3e-4);
  tc_cases_add_tests("/cpu/exact", exact, 3e-4); /* our tanh is good to 1e-4 */
  tc_cases_add_tests("/cpu/fast", fast, 3e-2);   /* bf16 rounds by 1/256, a few times over */
  return g_test_run();
}
