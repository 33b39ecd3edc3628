app_sources += files('tc-cli.c')

commands = []
foreach name : ['run', 'batch', 'export', 'info', 'simulate', 'phantom', 'render', 'report', 'table',
                'labels', 'approve', 'dataset', 'learn', 'adopt', 'train', 'evaluate', 'devices']
  if fs.exists('tc-command-@0@.c'.format(name))
    app_sources += files('tc-command-@0@.c'.format(name))
    commands += 'X(@0@)'.format(name)
  endif
endforeach
foreach name : ['tc-compute-options.c', 'tc-input-options.c', 'tc-meter.c', 'tc-sampling-options.c']
  if fs.exists(name)
    app_sources += files(name)
  endif
endforeach
configure_file(output: 'tc-commands.h', configuration: {'TC_COMMANDS(X)': ' '.join(commands)})
