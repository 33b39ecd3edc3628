# Built into the program, so that it runs in place and installed alike.
shipped_model = gnome.compile_resources('tc-shipped', 'model.gresource.xml',
  c_name: 'tc_shipped',
)
