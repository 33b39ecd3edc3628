# Built into the program, so that it runs in place and installed alike.
shipped_model = gnome.compile_resources('shipped-model', 'model.gresource.xml',
  c_name: 'tc_shipped',
)
