glslc = find_program('glslc')

# Each is compiled twice: for devices that can store fp16, and for those that cannot.
shader_variants = []
foreach name : ['conv', 'conv_kernel_gradient', 'conv_pack', 'gate', 'map', 'mix', 'reduce',
                'residual_shares', 'residual_to_image', 'residual_to_kspace', 'resize', 'scan',
                'scan_gradient', 'softmax', 'warp', 'warp_field_gradient', 'warp_image_gradient']
  shader_variants += [[name, 0, 'vulkan1.1'], [name, 1, 'vulkan1.1']]
endforeach

# Cooperative matrices need a compiler and headers from mid-2023 or later.
have_matrices = (
  cc.has_header_symbol('vulkan/vulkan_core.h', 'VK_KHR_cooperative_matrix') and
  run_command(glslc, '--target-env=vulkan1.2', '-DHALF_STORAGE=1', files('conv_matrix.comp'),
    '-o', '/dev/null', check: false).returncode() == 0
)
summary('cooperative matrices', have_matrices, section: 'Vulkan')
if have_matrices
  shader_variants += [['conv_matrix', 1, 'vulkan1.2']]
endif

shader_sources = []
arrays = []
entries = []
foreach variant : shader_variants
  symbol = '@0@_@1@'.format(variant[0], variant[1])
  shader_sources += custom_target(
    input: variant[0] + '.comp',
    output: symbol + '.h',
    depfile: symbol + '.d',
    command: [glslc, '--target-env=' + variant[2], '-DHALF_STORAGE=@0@'.format(variant[1]), '-O',
              '-Werror', '-mfmt=num', '-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@'],
  )
  arrays += 'static const guint32 @0@[] = {\n#include "@0@.h"\n};'.format(symbol)
  entries += '{"@0@", @1@, @2@, sizeof @2@},'.format(variant[0], variant[1], symbol)
endforeach
shader_sources += configure_file(input: 'tc-spirv.c.in', output: 'tc-spirv.c',
  configuration: {'ARRAYS': '\n'.join(arrays), 'ENTRIES': '\n'.join(entries)},
)
