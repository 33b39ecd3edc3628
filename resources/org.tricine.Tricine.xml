<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- A study is an HDF5 file, known by an attribute near its start and not by its name. -->
  <mime-type type="application/x-tricine-study">
    <comment>Tricine study</comment>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.h5"/>
    <magic priority="80">
      <match type="string" offset="0" value="\211HDF\r\n\032\n">
        <match type="string" offset="8:2048" value="tricine_version"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
