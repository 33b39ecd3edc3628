<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="tricine">
  <schema id="org.tricine.Tricine" path="/org/tricine/Tricine/">
    <key name="light" type="b">
      <default>false</default>
      <summary>Whether the window is light</summary>
    </key>
    <key name="width" type="i">
      <range min="1" max="16384"/>
      <default>1480</default>
      <summary>The width of the window</summary>
    </key>
    <key name="height" type="i">
      <range min="1" max="16384"/>
      <default>900</default>
      <summary>The height of the window</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
  </schema>
</schemalist>
