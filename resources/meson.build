built_data = catalogues # what the program needs to run in place
datadir = get_option('datadir')
docdir = datadir / 'doc/tricine'

man_page = configure_file(input: 'tricine.1.in', output: 'tricine.1',
  configuration: {'VERSION': meson.project_version(), 'DOCDIR': get_option('prefix') / docdir},
)
install_man(man_page)
completion = files('completion.bash')
install_data(completion, rename: 'tricine', install_dir: datadir / 'bash-completion/completions')
install_data('../README.md', '../CHANGELOG.md', '../LICENSE', install_dir: docdir)
install_subdir('../docs', install_dir: docdir)
install_subdir('../recipes', install_dir: docdir)

if get_option('gui')
  window_resources = gnome.compile_resources('window-resources', 'tc-window.gresource.xml',
    c_name: 'tc_window',
    extra_args: '--manual-register',
  )
  desktop_file = i18n.merge_file(input: 'org.tricine.Tricine.desktop.in', output: '@BASENAME@',
    type: 'desktop', po_dir: '../po', install: true, install_dir: datadir / 'applications')
  metainfo = i18n.merge_file(input: 'org.tricine.Tricine.metainfo.xml.in', output: '@BASENAME@',
    po_dir: '../po', install: true, install_dir: datadir / 'metainfo')
  schema = files('org.tricine.Tricine.gschema.xml')
  install_data(schema, install_dir: datadir / 'glib-2.0/schemas')
  built_data += gnome.compile_schemas(build_by_default: true, depend_files: schema)
  gnome.post_install(glib_compile_schemas: true)
  install_data('org.tricine.Tricine.xml', install_dir: datadir / 'mime/packages')
  install_data('icons/org.tricine.Tricine.svg',
    install_dir: datadir / 'icons/hicolor/scalable/apps')
endif
