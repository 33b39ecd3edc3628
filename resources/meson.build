if get_option('gui')
  window_resources = gnome.compile_resources('window-resources', 'tc-window.gresource.xml',
    c_name: 'tc_window',
    extra_args: '--manual-register',
  )
  datadir = get_option('datadir')
  install_data('org.tricine.Tricine.desktop', install_dir: datadir / 'applications')
  install_data('org.tricine.Tricine.metainfo.xml', install_dir: datadir / 'metainfo')
  install_data('org.tricine.Tricine.xml', install_dir: datadir / 'mime/packages')
  install_data('icons/org.tricine.Tricine.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
endif
