openmp = dependency('openmp', language: 'c')
engine_dependencies += [openmp, cc.find_library('dnnl', has_headers: 'dnnl.h')]
engine_sources += files('tc-cpu-conv.c', 'tc-cpu-lowering.c', 'tc-cpu-schedule.c', 'tc-cpu.c')

kernel_sources = files(
  'kernels/tc-kernel-gate.c',
  'kernels/tc-kernel-map.c',
  'kernels/tc-kernel-mix-rows.c',
  'kernels/tc-kernel-mix.c',
  'kernels/tc-kernel-reduce.c',
  'kernels/tc-kernel-residual.c',
  'kernels/tc-kernel-resize.c',
  'kernels/tc-kernel-scan.c',
  'kernels/tc-kernel-softmax.c',
  'kernels/tc-kernel-warp.c',
  'kernels/tc-kernels.c',
)
# The kernels are compiled once for each instruction set, and chosen at run time.
instruction_sets = {'plain': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-march=x86-64-v3'],
    'avx512': ['-march=x86-64-v4', '-mprefer-vector-width=512'],
  }
endif
foreach name, flags : instruction_sets
  engine_dependencies += declare_dependency(link_with: static_library('kernels-' + name,
    kernel_sources,
    c_args: flags + ['-DTC_ISA=' + name, '-fno-trapping-math', '-ffp-contract=fast'],
    override_options: ['optimization=3'],
    include_directories: include_directories('..'),
    dependencies: gio,
  ))
endforeach
