<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.tricine.Tricine</id>
  <name>Tricine</name>
  <summary>Images, motion and masks from cardiac cine MRI</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Tricine reconstructs an undersampled short-axis cine, estimates the heart's motion and
      segments every phase. It measures volumes, mass and strain, and lets a reader correct and
      approve the masks. It is for research, and is not a medical device.
    </p>
  </description>
  <launchable type="desktop-id">org.tricine.Tricine.desktop</launchable>
  <provides>
    <binary>tricine</binary>
    <mediatype>application/x-tricine-study</mediatype>
    <mediatype>application/dicom</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
