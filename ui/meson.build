if get_option('gui')
  ui_resources = gnome.compile_resources('ui-resources', 'tc-ui.gresource.xml',
    c_name: 'tc_ui',
    extra_args: '--manual-register',
  )
endif
