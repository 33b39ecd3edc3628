<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tricine/Tricine">
    <file>model.h5</file>
  </gresource>
</gresources>
